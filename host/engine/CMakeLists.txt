hilt_library(engine . PUBLIC hilt_core PRIVATE ${CADICAL_LIBRARY})
target_include_directories(hilt_engine SYSTEM PRIVATE "${HILT_ENV}/include")
