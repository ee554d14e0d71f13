// Tasks, declarations, case statements, latches and memories, behind a reset synchroniser on a falling clock.

// The memory is addressed beyond its range on purpose.
/* verilator lint_off WIDTHTRUNC */
module constructs_procedural (
    input logic clk, arst_n, a, b, c,
    input logic [2:0] address,
    input logic [3:0] data,
    output logic [9:0] y
);
  logic [1:0] released;
  always_ff @(negedge clk or negedge arst_n) begin
    if (!arst_n) released <= '0;  // expect covered
    else released <= {released[0], 1'b1};
    assert (released != 2'b10);
  end
  assign y[0] = released[1] && released[0];  // expect covered unreachable

  logic seen, stored;
  task automatic note(input logic x, output logic both);
    both = x && a;  // expect covered covered
    seen <= x | b;  // expect covered covered
  endtask

  wire rst_n = released[1];
  always_ff @(negedge clk or negedge rst_n) begin
    if (rst_n == 1'b0) begin  // expect covered
      seen   <= 1'b0;
      stored <= 1'b0;
    end else if (rst_n && c) begin  // expect unreachable covered
      logic result;
      note(data[0], result);
      stored <= result;
    end
  end
  assign y[1] = seen && stored;  // expect unreachable covered

  always_comb begin : combine
    automatic logic first = a && b;  // expect covered covered
    choose : if (first) y[2] = 1'b0;  // expect covered
    else y[2] = c;
    y[2] |= first;  // expect covered covered
  end

  always_comb begin
    casez (address)
      3'b1??: y[3] = address[2] && a;  // expect unreachable covered
      3'b0??: y[3] = address[2] || a;  // expect unreachable covered
    endcase
    case (data) inside
      [4'd0 : 4'd7]: y[4] = data[3] ^ b;  // expect unreachable covered
      4'b11??: y[4] = 1'b1;
      default: y[4] = data[2] | data[1];  // expect unreachable covered
    endcase
  end

  function automatic logic any_set(input logic [3:0] bits);
    foreach (bits[i]) begin
      if (bits[i]) return 1'b1;  // expect covered
    end
    return 1'b0;
  endfunction
  function automatic logic [3:0] limited(input logic [3:0] bits);
    limited = bits + 4'd1;
    if (limited > 4'd9) limited = 4'd9;  // expect covered
  endfunction
  assign y[5] = a && any_set(limited(data));  // expect covered covered

  logic held;
  always_latch if (a && !b) held = data[1];  // expect covered covered
  assign y[6] = held ^ data[1];  // expect covered covered

  logic [3:0] high[4:7], low[4];
  initial high[6] = 0;
  always_ff @(negedge clk) begin
    if (c) high[{1'b1, address[1:0]}] <= data & 4'b0111;  // expect covered
    low[address] <= data;
  end
  assign y[7] = high[5][0] || high[6][3];  // expect covered unreachable
  assign y[8] = low[address[1:0]] == 4'd9 && b;  // expect covered covered

  logic parity;
  always_comb begin
    parity = 1'b0;
    for (int i = 0; i < 4; i++) begin
      if (i == 2) continue;  // expect covered
      parity ^= data[i];  // expect covered covered
    end
  end
  assign y[9] = parity;
endmodule
