`default_nettype none

// A UART with eight data bits, no parity and one stop bit. CLOCKS_PER_BIT is at least 4.
module hilt_uart #(
    parameter integer CLOCKS_PER_BIT = 4
) (
    input  wire       clk_i,
    input  wire       rst_i,
    input  wire       rx_i,
    output wire       tx_o,
    // A received byte is there for one clock. One without a stop bit is dropped.
    output wire [7:0] rx_data_o,
    output wire       rx_valid_o,
    input  wire [7:0] tx_data_i,
    input  wire       tx_valid_i,
    output wire       tx_ready_o
);
  localparam integer WIDTH = $clog2(CLOCKS_PER_BIT);
  // A timer runs from 0 to CLOCKS_PER_BIT - 1, and its tick is registered, so it is decoded one count early.
  localparam integer BEFORE_TICK = CLOCKS_PER_BIT - 2;
  localparam integer HALF_BIT = CLOCKS_PER_BIT - CLOCKS_PER_BIT / 2;

  reg [1:0] rx_sync_q;
  reg [WIDTH-1:0] rx_timer_q;
  reg rx_tick_q, rx_busy_q, rx_first_q, rx_valid_q;
  // All ones between bytes, so the start bit's arrival at the bottom counts the bits.
  reg [8:0] rx_shift_q;

  wire rx = rx_sync_q[1];
  wire rx_false_start = rx_first_q && rx;
  wire rx_at_stop = !rx_shift_q[0];

  always @(posedge clk_i) begin
    rx_sync_q  <= {rx_sync_q[0], rx_i};
    rx_tick_q  <= rx_busy_q && rx_timer_q == BEFORE_TICK[WIDTH-1:0];
    rx_valid_q <= rx_tick_q && rx_at_stop && rx;
    if (!rx_busy_q) begin
      rx_busy_q  <= !rx;
      rx_first_q <= 1'b1;
      rx_timer_q <= HALF_BIT[WIDTH-1:0];
      rx_shift_q <= 9'h1ff;
    end else if (rx_tick_q) begin
      rx_busy_q  <= !rx_false_start && !rx_at_stop;
      rx_first_q <= 1'b0;
      rx_timer_q <= 0;
      if (!rx_at_stop) rx_shift_q <= {rx, rx_shift_q[8:1]};
    end else begin
      rx_timer_q <= rx_timer_q + 1'b1;
    end
    if (rst_i) rx_busy_q <= 1'b0;
  end

  assign rx_data_o  = rx_shift_q[8:1];
  assign rx_valid_o = rx_valid_q;

  reg [WIDTH-1:0] tx_timer_q;
  reg tx_tick_q, tx_ready_q;
  // The data below a stop bit. Zeros follow, so it is empty once the stop bit is on the line.
  reg [8:0] tx_shift_q;
  // Inverted, so that the line idles high from the moment that configuration clears the registers.
  reg tx_low_q;

  wire tx_before_tick = tx_timer_q == BEFORE_TICK[WIDTH-1:0];

  always @(posedge clk_i) begin
    tx_timer_q <= tx_tick_q ? {WIDTH{1'b0}} : tx_timer_q + 1'b1;
    tx_tick_q  <= tx_before_tick;
    tx_ready_q <= tx_before_tick && tx_shift_q == 0;
    if (tx_tick_q) begin
      tx_low_q   <= tx_ready_q ? tx_valid_i : !tx_shift_q[0];
      tx_shift_q <= tx_ready_q && tx_valid_i ? {1'b1, tx_data_i} : tx_shift_q >> 1;
    end
    if (rst_i) begin
      tx_timer_q <= 0;
      tx_low_q   <= 1'b0;
      tx_shift_q <= 0;
    end
  end

  assign tx_o       = !tx_low_q;
  assign tx_ready_o = tx_ready_q;
endmodule

`default_nettype wire
