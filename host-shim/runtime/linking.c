#include "host-shim/runtime/linking.h"

#include <string.h>

#include "arch/masm.h"
#include "arch/target.h"

static const char out_of_reach[] = "the helpers are out of reach";

static const char *check_relocations(const rh_stubs *stubs, const rh_artifact *artifact)
{
    if (artifact->relocation_count && !artifact->relocations)
        return "malformed artifact: a table or one of its items is null";
    for (uint32_t i = 0; i < artifact->relocation_count; i++) {
        rh_relocation relocation = artifact->relocations[i];
        if ((uint64_t)relocation.offset + RH_RELOCATION_SIZE > artifact->code_size)
            return "malformed artifact: a relocation is out of range";
        if (relocation.helper >= stubs->helper_count || !stubs->helpers[relocation.helper])
            return "malformed artifact: unknown helper";
    }
    return NULL;
}

/* Gives each helper that the code uses the offset of a veneer. Returns where they end. */
static uint32_t plan_veneers(const rh_artifact *artifact, uint32_t *veneers)
{
    uint32_t end = (artifact->code_size + RH_VENEER_SIZE - 1) & -(uint32_t)RH_VENEER_SIZE;
    for (uint32_t i = 0; i < artifact->relocation_count; i++) {
        uint32_t *veneer = &veneers[artifact->relocations[i].helper];
        if (!*veneer) {
            *veneer = end;
            end += RH_VENEER_SIZE;
        }
    }
    return end;
}

static bool relocate_all(const rh_stubs *stubs, const rh_artifact *artifact,
                         const uint32_t *veneers, uint8_t *image, uintptr_t address)
{
    for (uint32_t i = 0; i < artifact->relocation_count; i++) {
        rh_relocation relocation = artifact->relocations[i];
        uintptr_t helper = (uintptr_t)stubs->helpers[relocation.helper];
        if (rh_relocate(image, relocation.offset, address, helper))
            continue;
        if (!veneers)
            return false;
        uint32_t veneer = veneers[relocation.helper];
        rh_write_veneer(image + veneer, helper);
        if (!rh_relocate(image, relocation.offset, address, address + veneer))
            return false;
    }
    return true;
}

/* `linked` has its size. */
static const char *try_link(const rh_stubs *stubs, const rh_artifact *artifact,
                            const uint32_t *veneers, rh_scratch *scratch, rh_code_memory *memory,
                            rh_linked_code *linked)
{
    static const char refused[] = "executable memory was refused";
    uint8_t *image = rh_scratch_allocate(scratch, linked->size);
    if (!image)
        return "out of memory";
    memcpy(image, artifact->code, artifact->code_size);
    memset(image + artifact->code_size, 0, linked->size - artifact->code_size);
    bool has_pointer = artifact->flags & RH_ARTIFACT_KEEPS_FRAME_POINTER;
    linked->address = rh_reserve_code(memory, linked->size,
                                      has_pointer ? RH_FRAMES_WITH_POINTER : RH_FRAMES_WITH_SLOTS);
    if (!linked->address)
        return refused;
    const char *failure = NULL;
    if (!relocate_all(stubs, artifact, veneers, image, (uintptr_t)linked->address))
        failure = out_of_reach;
    else if (!rh_write_code(memory, linked->address, image, linked->size))
        failure = refused;
    if (failure)
        rh_free_code(memory, linked->address, linked->size);
    return failure;
}

const char *rh_link_code(const rh_stubs *stubs, const rh_artifact *artifact, rh_scratch *scratch,
                         rh_code_memory *memory, rh_linked_code *linked)
{
    const char *failure = check_relocations(stubs, artifact);
    if (failure)
        return failure;
    linked->size = artifact->code_size;
    failure = try_link(stubs, artifact, NULL, scratch, memory, linked);
    if (failure != out_of_reach)
        return failure;
    /* The system has put the code far from the host. */
    uint32_t *veneers = rh_scratch_allocate(scratch, stubs->helper_count * sizeof(*veneers));
    if (!veneers)
        return "out of memory";
    memset(veneers, 0, stubs->helper_count * sizeof(*veneers));
    linked->size = plan_veneers(artifact, veneers);
    return try_link(stubs, artifact, veneers, scratch, memory, linked);
}
