# player_variant(NAME PARAMETER=VALUE...) verilates the player in one layout, as the class NAME.
function(player_variant name)
  list(TRANSFORM ARGN PREPEND -G)
  hilt_verilated(player_gateware PREFIX ${name} TOP_MODULE hilt_player
                 SOURCES feed.vlt "${PROJECT_SOURCE_DIR}/rtl/hilt_player.v"
                 VERILATOR_ARGS -Wall --x-initial unique "-GIMAGE_ID=64'h0123456789abcdef" ${ARGN})
endfunction()

# variants.hpp describes these three to the tests.
player_variant(PlainPlayer INPUT_BITS=32 OUTPUT_BITS=32 IDLE_INPUTS=5 DIVIDER=4 VECTOR_WORD_BYTES=2 VECTOR_DEPTH=512)
player_variant(TinyPlayer INPUT_BITS=1 OUTPUT_BITS=3 DIVIDER=7)
player_variant(WidePlayer INPUT_BITS=105 MARK_BITS=1 CLOCKS=3 OUTPUT_BITS=203 DIVIDER=9 VECTOR_WORD_BYTES=2
               RESPONSE_WORD_BYTES=5)

hilt_tests(player . hilt_player player_gateware)
