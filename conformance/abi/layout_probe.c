/* A tier that compiles nothing, but prints some of the host's layout as JSON when it is loaded. */
#include <stdio.h>

#include "reheat/tier.h"

#define PRINT(member) printf("\"" #member "\": %d, ", host->layout->member)

static const char *decline(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    (void)host;
    (void)request;
    (void)artifact;
    return "it compiles nothing";
}

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const rh_tier tier = {
        .size = sizeof(tier), .abi_major = RH_ABI_MAJOR, .name = "probe", .compile = decline};
    printf("{");
    PRINT(runtime_top_frame);
    PRINT(runtime_stack_limit);
    PRINT(record_size);
    PRINT(frame_previous);
    PRINT(object_shape);
    PRINT(object_properties);
    PRINT(object_class);
    PRINT(shape_prototype);
    PRINT(array_elements);
    PRINT(typed_array_immutable[1]);
    PRINT(typed_array_immutable[3]);
    PRINT(function_code);
    PRINT(cell_location);
    printf("\"string_characters\": %d}\n", host->layout->string_characters);
    return &tier;
}
