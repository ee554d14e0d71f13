// Fetches vectors, decides when a step may start, and makes the clocks. Counted in link edges from a step's launch:
//
//   0            the launch clock rises; the design's clocks fall, if they have not yet
//   1            index_o and the flags take this step's values
//   2 and on     the next vector is read, a word a clock, if this step was its record's last
//   DIVIDER - 1  the outputs are sampled and each of the design's clocks that ticks rises
//   DIVIDER      the next launch, at the earliest
`default_nettype none

module hilt_player_stepper #(
    parameter                  INPUT_BITS  = 16,
    parameter [INPUT_BITS-1:0] IDLE_INPUTS = 0,
    parameter                  MARK_BITS   = 0,
    parameter                  CLOCKS      = 1,
    parameter                  WORD_BYTES  = 2,
    parameter                  WORDS       = 1,
    parameter                  DIVIDER     = 4
) (
    input wire clk_i,
    input wire clear_i,

    input  wire                    empty_i,
    output wire                    read_o,
    output wire                    release_o,
    input  wire [8*WORD_BYTES-1:0] word_i,
    input  wire [            15:0] count_i,  // A hold's steps, less two.
    input  wire                    hold_i,
    input  wire                    last_i,
    input  wire                    mark_i,

    input wire loaded_i,    // The next test is all in the vector buffer, or fills it.
    input wire room_i,      // The response buffer can take another step.
    input wire reported_i,  // A test's last response has left.

    output wire                  launch_clk_o,
    input  wire                  launch_clk_i,
    input  wire [    CLOCKS-1:0] ticks_i,
    output wire [    CLOCKS-1:0] design_clk_o,
    output wire                  edge_o,
    output wire [INPUT_BITS-1:0] inputs_o,

    output wire        due_o,     // The edge after the next one samples.
    output wire        sample_o,  // The next edge samples.
    output reg  [15:0] index_o,   // Of this step in its hold.
    output reg         hold_o,
    output reg         keep_o,    // This step's response is sent even if it repeats the one before.
    output reg         last_o,    // This step ends its test.
    output reg         broken_o,  // The test has had a gap between two steps.
    output wire        fresh_o,
    output wire        busy_o
);
  localparam WORD_BITS = 8 * WORD_BYTES;
  localparam SIGN = $clog2(DIVIDER - 3);
  localparam [31:0] WAIT = DIVIDER - 5;

  reg [INPUT_BITS-1:0] inputs_q;
  reg launch_q, waiting_q, sample_q, edge_q;  // A step's stages.
  reg [CLOCKS-1:0] design_clk_q;
  reg stepped_q;
  reg fetched_q;  // A whole vector stands before the launch register.
  reg allowed_q;  // The buffers permit a step.
  reg free_q;  // The step before has had its edge.
  reg [SIGN:0] timer_q;
  reg running_q;  // Between the first and the last launch of a test.
  reg final_q;  // The latest step was the last of its record.
  reg [3:0] nibbles_match_q;
  reg hold_ends_q;  // The next step is the last of this hold.

  // The design sees these before any reset. No restart brings the inputs, or the design's freshness, back.
  initial begin
    inputs_q = IDLE_INPUTS;
    {launch_q, waiting_q, sample_q, edge_q, stepped_q, fetched_q, allowed_q} = 7'b0;
    design_clk_q = 0;
  end

  wire fetch = !fetched_q && !read_o && !empty_i;
  hilt_player_strobe #(
      .CLOCKS(WORDS)
  ) reader (
      .clk_i(clk_i),
      .clear_i(clear_i),
      .start_i(fetch),
      .active_o(read_o),
      .last_o(release_o)
  );

  // The last word stays in the RAM's own output register. The bits past INPUT_BITS are padding.
  // verilator lint_off UNUSEDSIGNAL
  wire [WORDS*WORD_BITS-1:0] record;
  // verilator lint_on UNUSEDSIGNAL
  assign record[(WORDS-1)*WORD_BITS+:WORD_BITS] = word_i;
  generate
    if (WORDS > 1) begin : g_earlier
      reg [(WORDS-1)*WORD_BITS-1:0] words_q;
      always @(posedge clk_i) if (read_o) words_q <= record[WORDS*WORD_BITS-1:WORD_BITS];
      assign record[(WORDS-1)*WORD_BITS-1:0] = words_q;
    end
  endgenerate

  wire [INPUT_BITS-1:0] inputs_d;
  generate
    if (MARK_BITS == 0) begin : g_unmarked
      wire unused_mark = mark_i;
      assign inputs_d = record[INPUT_BITS-1:0];
    end else begin : g_marked
      assign inputs_d = {mark_i, record[INPUT_BITS-2:0]};
    end
  endgenerate

  // Where flip-flops power up as 0, synthesis stores the bits that idle at 1 inverted.
  always @(posedge launch_clk_i) inputs_q <= inputs_d;

  wire launch_d = free_q && fetched_q && allowed_q;
  wire final_d = !hold_i || (!final_q && hold_ends_q);
  wire ends_test = last_i && !fetched_q;

  assign inputs_o = inputs_q;
  assign launch_clk_o = launch_q;
  assign design_clk_o = design_clk_q;
  assign edge_o = edge_q;
  assign due_o = waiting_q && timer_q[SIGN];
  assign sample_o = sample_q;
  assign fresh_o = !stepped_q;
  assign busy_o = !free_q || edge_q || fetch || read_o || (fetched_q && (running_q || loaded_i));

  integer i;
  always @(posedge clk_i) begin
    allowed_q <= running_q ? room_i : loaded_i && !last_o;
    fetched_q <= release_o || (fetched_q && !(launch_d && final_d));

    launch_q <= launch_d;
    timer_q <= launch_q ? WAIT[SIGN:0] : timer_q - 1'b1;
    waiting_q <= launch_q || (waiting_q && !due_o);
    sample_q <= due_o;
    edge_q <= sample_q;
    design_clk_q <= {CLOCKS{sample_q}} & ticks_i;
    free_q <= sample_q || (free_q && !launch_d);

    for (i = 0; i < 4; i = i + 1) nibbles_match_q[i] <= index_o[4*i+:4] == count_i[4*i+:4];
    hold_ends_q <= &nibbles_match_q;

    if (launch_q) begin
      stepped_q <= 1'b1;
      index_o <= final_q ? 16'd0 : index_o + 1'b1;
      final_q <= !fetched_q;
      keep_o <= final_q || !fetched_q;
      hold_o <= hold_i;
      running_q <= !ends_test;
    end
    last_o <= launch_q ? ends_test : last_o && !reported_i;
    // In a burst, the one clock in which the stepper is free is that of the edge.
    broken_o <= running_q ? broken_o || (free_q && !edge_q) : broken_o && last_o;

    if (clear_i) begin
      {launch_q, waiting_q, sample_q, edge_q} <= 4'b0;
      design_clk_q <= 0;
      {fetched_q, allowed_q, running_q, last_o} <= 4'b0;
      {free_q, final_q} <= 2'b11;
    end
  end
endmodule

`default_nettype wire
