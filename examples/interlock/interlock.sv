// The safety controller of a press: a guard with two channels, two-hand control, an emergency stop, and faults that
// stay latched until someone acknowledges them. R1 to R8 are the requirements in README.md.
// Inputs are synchronised and debounced before they get here.

`default_nettype none

module interlock #(
    parameter int DiscrepancyCycles = 4,  // How long the guard's channels may disagree.
    parameter int TwoHandCycles     = 3,  // How long the second button may trail the first.
    parameter int StrokeCycles      = 12  // How long the ram may take to reach the bottom.
) (
    input  wire        clk_i,
    input  wire        rst_i,
    input  wire        estop_i,    // The emergency stop is pressed.
    input  wire        guard_a_i,  // Channel A sees the guard closed.
    input  wire        guard_b_i,  // Channel B does.
    input  wire        left_i,     // The two-hand buttons.
    input  wire        right_i,
    input  wire        bottom_i,   // The ram is at the end of its stroke.
    input  wire        ack_i,      // The button that acknowledges faults.
    output logic       valve_o,    // Drives the ram down.
    output logic       ready_o,    // Lamp: the buttons would start a stroke.
    output logic [2:0] faults_o    // Overrun, discrepancy, stop.
);
  localparam int DiscrepancyWidth = $clog2(DiscrepancyCycles + 1);
  localparam int TimerWidth = $clog2((StrokeCycles > TwoHandCycles ? StrokeCycles : TwoHandCycles) + 1);

  typedef enum logic [1:0] {
    Blocked,  // Waits for a safe press and both buttons released.
    Ready,
    OneHand,
    Stroke
  } state_e;

  state_e state_d, state_q;
  logic [TimerWidth-1:0] timer_q;  // Cycles in the current state, while that is OneHand or Stroke.
  logic [DiscrepancyWidth-1:0] disagreed_q;
  logic ack_q;
  logic stop_fault_q, discrepancy_fault_q, overrun_fault_q;

  // The guard (R1, R2).
  logic guard_closed, channels_differ, discrepancy;
  assign guard_closed = guard_a_i && guard_b_i;
  assign channels_differ = guard_a_i ^ guard_b_i;
  assign discrepancy = channels_differ && disagreed_q == DiscrepancyWidth'(DiscrepancyCycles);

  always_ff @(posedge clk_i) begin
    if (rst_i || !channels_differ) disagreed_q <= '0;
    else if (!discrepancy) disagreed_q <= disagreed_q + 1'b1;
  end

  // Two-hand control and the stroke (R4, R6, R7).
  logic safe, both_hands, hands_off, overrun;
  assign safe = guard_closed && !estop_i && faults_o == '0;
  assign both_hands = left_i && right_i;
  assign hands_off = !left_i && !right_i;
  assign overrun = state_q == Stroke && timer_q == TimerWidth'(StrokeCycles - 1) && !bottom_i;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Blocked: begin
        if (safe && hands_off) state_d = Ready;
      end
      Ready: begin
        if (!safe) state_d = Blocked;
        else if (both_hands) state_d = Stroke;
        else if (!hands_off) state_d = OneHand;
      end
      OneHand: begin
        if (!safe) state_d = Blocked;
        else if (both_hands) state_d = Stroke;
        else if (hands_off) state_d = Ready;
        else if (timer_q == TimerWidth'(TwoHandCycles - 1)) state_d = Blocked;
      end
      Stroke: begin
        if (!safe || !both_hands || bottom_i || overrun) state_d = Blocked;
      end
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= Blocked;
      timer_q <= '0;
    end else begin
      state_q <= state_d;
      if (state_d != state_q) timer_q <= '0;
      else if (state_q == OneHand || state_q == Stroke) timer_q <= timer_q + 1'b1;
    end
  end

  // Faults (R3, R8). The release of the button counts, so one that is stuck or taped down clears nothing.
  logic acknowledged;
  assign acknowledged = ack_q && !ack_i && hands_off;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      ack_q               <= 1'b0;
      stop_fault_q        <= 1'b1;
      discrepancy_fault_q <= 1'b0;
      overrun_fault_q     <= 1'b0;
    end else begin
      ack_q               <= ack_i;
      stop_fault_q        <= estop_i || (stop_fault_q && !acknowledged);
      discrepancy_fault_q <= discrepancy || (discrepancy_fault_q && !(acknowledged && !channels_differ));
      overrun_fault_q     <= overrun || (overrun_fault_q && !acknowledged);
    end
  end

  assign faults_o = {overrun_fault_q, discrepancy_fault_q, stop_fault_q};
  assign ready_o  = state_q == Ready;

  // The valve (R5) reads the switches themselves, so it closes without waiting for a clock edge.
`ifdef INTERLOCK_BUG
  // The planted bug: "not open" is not "closed" when the channels disagree.
  assign valve_o = state_q == Stroke && both_hands && !estop_i && !(!guard_a_i && !guard_b_i);
`else
  assign valve_o = state_q == Stroke && both_hands && !estop_i && guard_a_i && guard_b_i;
`endif
endmodule

`default_nettype wire
