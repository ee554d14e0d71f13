// Applies the host's vectors to a design, one a step, and returns its responses.
//
//   bytes -> loader -> vector buffer -> stepper -> design -> sampler -> response buffer -> sender -> bytes
//
// hil/player/layout.hpp chooses the last four parameters.
`default_nettype none

module hilt_player #(
    parameter                  INPUT_BITS          = 16,
    parameter                  OUTPUT_BITS         = 16,
    parameter [INPUT_BITS-1:0] IDLE_INPUTS         = 0,    // What the design sees until its first step.
    parameter                  MARK_BITS           = 0,    // 1 if the top input is the command's mark.
    parameter                  CLOCKS              = 1,
    parameter [          63:0] IMAGE_ID            = 0,
    parameter                  DIVIDER             = 4,    // Link clocks a step.
    parameter                  VECTOR_WORD_BYTES   = (INPUT_BITS - MARK_BITS + 7) / 8,
    parameter                  VECTOR_DEPTH        = 256,  // Words: a power of two.
    parameter                  RESPONSE_WORD_BYTES = (OUTPUT_BITS + 7) / 8,
    parameter                  RESPONSE_DEPTH      = 256
) (
    input wire clk_i,
    input wire rst_i,
    input wire restart_i,  // Drop everything, and send the identity.

    input  wire [7:0] in_data_i,
    input  wire       in_valid_i,
    output wire       in_ready_o,
    output wire [7:0] out_data_o,
    output wire       out_valid_o,
    input  wire       out_ready_i,

    output wire                   launch_clk_o,
    input  wire                   launch_clk_i,  // launch_clk_o, after a global buffer.
    input  wire [     CLOCKS-1:0] ticks_i,       // Which clocks tick in this step. It is read with outputs_i.
    output wire [     CLOCKS-1:0] design_clk_o,
    output wire                   edge_o,        // As a clock that ticks in every step.
    output wire [ INPUT_BITS-1:0] inputs_o,
    input  wire [OUTPUT_BITS-1:0] outputs_i,

    output wire busy_o  // There is something left to do that needs no more input.
);
  `include "hilt_player_protocol.vh"

  localparam VECTOR_BYTES = (INPUT_BITS - MARK_BITS + 7) / 8;
  localparam VECTOR_WORDS = (VECTOR_BYTES + VECTOR_WORD_BYTES - 1) / VECTOR_WORD_BYTES;
  localparam VECTOR_RECORDS = VECTOR_DEPTH / VECTOR_WORDS;
  localparam RESPONSE_BYTES = (OUTPUT_BITS + 7) / 8;
  localparam RESPONSE_WORDS = (RESPONSE_BYTES + RESPONSE_WORD_BYTES - 1) / RESPONSE_WORD_BYTES;
  localparam RESPONSE_RECORDS = RESPONSE_DEPTH / RESPONSE_WORDS;

  // Verilog-2005 has no assertions, so a layout that cannot work asks for a module that does not exist.
  generate
    if (DIVIDER < LEAST_DIVIDER || DIVIDER < VECTOR_WORDS + VECTOR_LATENCY ||
        DIVIDER < RESPONSE_WORDS + RESPONSE_LATENCY) begin : g_too_fast
      hilt_player_divider_is_too_small_for_the_layout error ();
    end
    if (VECTOR_RECORDS < LEAST_RECORDS || RESPONSE_RECORDS < LEAST_RECORDS) begin : g_too_shallow
      hilt_player_buffer_holds_too_few_records error ();
    end
  endgenerate

  // It reaches most flip-flops, so it comes from one. Only the two handshakes stop on restart_i itself.
  reg clear_q;
  always @(posedge clk_i) clear_q <= rst_i || restart_i;

  wire reported, complete, fresh;
  wire loader_busy, stepper_busy, sampler_busy, sender_busy;

  wire [7:0] load_byte;
  wire [VECTOR_WORD_BYTES+COUNT_BYTES-1:0] load_lanes;
  wire load_next, load_commit, load_hold, load_last, load_mark;

  wire [8*VECTOR_WORD_BYTES-1:0] vector_word;
  wire [15:0] vector_count;
  wire vector_read, vector_release, vector_hold, vector_last, vector_mark, vectors_empty, vectors_full;

  // An image that has no use for marks keeps none in its RAM.
  wire [VECTOR_FLAGS+MARK_BITS-1:0] load_flags, vector_flags;
  generate
    if (MARK_BITS == 0) begin : g_unmarked
      wire unused_mark = load_mark;
      assign load_flags = {load_hold, load_last};
      assign {vector_mark, vector_hold, vector_last} = {1'b0, vector_flags};
    end else begin : g_marked
      assign load_flags = {load_mark, load_hold, load_last};
      assign {vector_mark, vector_hold, vector_last} = vector_flags;
    end
  endgenerate

  wire [15:0] step_index;
  wire step_due, step_sample, step_hold, step_keep, step_last, step_broken;

  wire [8*RESPONSE_WORD_BYTES-1:0] sample_word;
  wire sample_write_head, sample_write_word, sample_commit;

  wire [8*RESPONSE_WORD_BYTES-1:0] response_word;
  wire [15:0] response_index;
  wire response_read, response_release, response_hold, response_last, response_broken;
  wire responses_empty, responses_full;

  hilt_player_loader #(.BYTES(VECTOR_BYTES), .WORD_BYTES(VECTOR_WORD_BYTES)) loader (
      .clk_i(clk_i), .restart_i(restart_i), .clear_i(clear_q),
      .data_i(in_data_i), .valid_i(in_valid_i), .ready_o(in_ready_o),
      .full_i(vectors_full), .byte_o(load_byte), .write_lanes_o(load_lanes), .next_o(load_next),
      .commit_o(load_commit), .hold_o(load_hold), .last_o(load_last), .mark_o(load_mark),
      .reported_i(reported), .complete_o(complete), .busy_o(loader_busy)
  );

  // The loader may take one more byte, and so one more record, before it sees that the buffer is full.
  hilt_player_buffer #(
      .LANES(VECTOR_WORD_BYTES + COUNT_BYTES), .FLAGS(VECTOR_FLAGS + MARK_BITS), .DEPTH(VECTOR_DEPTH),
      .FULL_AT(VECTOR_RECORDS - 1)
  ) vectors (
      .clk_i(clk_i), .clear_i(clear_q),
      .write_lanes_i(load_lanes), .lanes_i({(VECTOR_WORD_BYTES + COUNT_BYTES) {load_byte}}),
      .write_flags_i(load_commit), .flags_i(load_flags), .next_i(load_next), .commit_i(load_commit),
      .read_i(vector_read), .release_i(vector_release),
      .lanes_o({vector_count, vector_word}), .flags_o(vector_flags),
      .empty_o(vectors_empty), .full_o(vectors_full)
  );

  hilt_player_stepper #(
      .INPUT_BITS(INPUT_BITS), .IDLE_INPUTS(IDLE_INPUTS), .MARK_BITS(MARK_BITS), .CLOCKS(CLOCKS),
      .WORD_BYTES(VECTOR_WORD_BYTES), .WORDS(VECTOR_WORDS), .DIVIDER(DIVIDER)
  ) stepper (
      .clk_i(clk_i), .clear_i(clear_q),
      .empty_i(vectors_empty), .read_o(vector_read), .release_o(vector_release),
      .word_i(vector_word), .count_i(vector_count), .hold_i(vector_hold), .last_i(vector_last), .mark_i(vector_mark),
      .loaded_i(complete || vectors_full), .room_i(!responses_full), .reported_i(reported),
      .launch_clk_o(launch_clk_o), .launch_clk_i(launch_clk_i), .inputs_o(inputs_o),
      .ticks_i(ticks_i), .design_clk_o(design_clk_o), .edge_o(edge_o),
      .due_o(step_due), .sample_o(step_sample), .index_o(step_index), .hold_o(step_hold), .keep_o(step_keep),
      .last_o(step_last), .broken_o(step_broken), .fresh_o(fresh), .busy_o(stepper_busy)
  );

  hilt_player_sampler #(.OUTPUT_BITS(OUTPUT_BITS), .WORD_BYTES(RESPONSE_WORD_BYTES), .WORDS(RESPONSE_WORDS)) sampler (
      .clk_i(clk_i), .clear_i(clear_q),
      .outputs_i(outputs_i), .due_i(step_due), .sample_i(step_sample), .keep_i(step_keep),
      .write_head_o(sample_write_head), .write_word_o(sample_write_word), .word_o(sample_word),
      .commit_o(sample_commit), .busy_o(sampler_busy)
  );

  // When a step is allowed, the two before it may not be counted yet.
  hilt_player_buffer #(
      .LANES(RESPONSE_WORD_BYTES + COUNT_BYTES), .FLAGS(RESPONSE_FLAGS), .DEPTH(RESPONSE_DEPTH),
      .FULL_AT(RESPONSE_RECORDS - 2)
  ) responses (
      .clk_i(clk_i), .clear_i(clear_q),
      .write_lanes_i({{COUNT_BYTES{sample_write_head}}, {RESPONSE_WORD_BYTES{sample_write_word}}}),
      .lanes_i({step_index, sample_word}),
      .write_flags_i(sample_write_head), .flags_i({step_hold, step_last, step_broken}),
      .next_i(sample_write_word), .commit_i(sample_commit),
      .read_i(response_read), .release_i(response_release),
      .lanes_o({response_index, response_word}), .flags_o({response_hold, response_last, response_broken}),
      .empty_o(responses_empty), .full_o(responses_full)
  );

  hilt_player_sender #(.BYTES(RESPONSE_BYTES), .WORD_BYTES(RESPONSE_WORD_BYTES), .IMAGE_ID(IMAGE_ID)) sender (
      .clk_i(clk_i), .restart_i(restart_i), .clear_i(clear_q), .fresh_i(fresh),
      .empty_i(responses_empty), .read_o(response_read), .release_o(response_release), .word_i(response_word),
      .index_i(response_index), .hold_i(response_hold), .last_i(response_last), .broken_i(response_broken),
      .data_o(out_data_o), .valid_o(out_valid_o), .ready_i(out_ready_i), .reported_o(reported), .busy_o(sender_busy)
  );

  // A buffer's flags follow a commit one clock late, so the parts' own signals are stretched over that gap.
  wire busy_d = clear_q || loader_busy || stepper_busy || sampler_busy || sender_busy;
  reg [1:0] busy_q;
  always @(posedge clk_i) busy_q <= {busy_q[0], busy_d};
  assign busy_o = clear_q || loader_busy || busy_q != 0;
endmodule

`default_nettype wire
