# Builds the `reheat conform` subcommand.

reheat_glob_sources(sources *.c)
add_library(reheat-conform STATIC ${sources})
target_link_libraries(reheat-conform PUBLIC reheat-host)
