#pragma once

// Legal designs that a tool cannot take as they are. They are no files, since the linter is one of those tools.

#include <array>
#include <string_view>
#include <utility>

namespace hilt::testing {

/// Names and texts.
inline constexpr auto reading_cases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"constant_bound.sv", R"v(module t #(parameter int N = 8)(input logic [N-1:0] v, output logic [4:0] s);
  localparam int L = int'($ceil($ln(1.0*N) / $ln(4.0)));
  function automatic int width(int l); if (l == 0) return N; return N >> l; endfunction
  always_comb begin
    s = 0;
    for (int l = 0; l < L; l++) for (int k = 0; k < width(l); k++) if (v[k]) s++;
  end
endmodule
)v"},
    {"defparam_black_box.v", R"v(// synopsys translate_off
`timescale 1 ps / 1 ps
// synopsys translate_on
module store(addr, clock, din, wr, dout);
  input [4:0] addr; input clock; input [7:0] din; input wr; output [7:0] dout;
`ifndef ALTERA_RESERVED_QIS
// synopsys translate_off
`endif
  tri1 clock;
`ifndef ALTERA_RESERVED_QIS
// synopsys translate_on
`endif
  wire [7:0] w0;
  wire [7:0] dout = w0[7:0];
  altsyncram core(.address_a(addr), .clock0(clock), .data_a(din), .wren_a(wr), .q_a(w0), .aclr0(1'b0), .q_b());
  defparam core.width_a = 8, core.widthad_a = 5, core.operation_mode = "SINGLE_PORT";
endmodule
module t(input clk, rst, we, input [4:0] a, input [7:0] d, output reg hit);
  wire [7:0] q;
  store s(a, clk, d, we && !rst, q);
  always @(posedge clk) if (rst) hit <= 0; else hit <= q == 8'h33 && !we;
endmodule
)v"},
    {"disable.v", R"v(module first(input [3:0] r, output reg [1:0] n);
  integer i;
  always @* begin : find
    n = 0;
    for (i = 0; i < 4; i = i + 1) if (r[i]) begin n = i; disable find; end
  end
endmodule
)v"},
    {"specify.v", R"v(module t #(parameter [0:0] INV = 0)(input c, r, d, output reg q);
  always @(posedge c) if (r) q <= 0; else q <= d;
  specify
    if (!INV && r) (posedge c => (q : 1'b0)) = 3;
  endspecify
endmodule
)v"},
    {"struct_two_blocks.sv", R"v(module t(input logic [2:0] op, input logic k, output logic y);
  struct packed { logic ld, st, mem, fault; logic [1:0] sz; } c;
  always_comb begin c.ld = op == 1; c.st = op == 2; c.sz = c.mem ? op[1:0] : 2'd0; end
  always_comb begin c.mem = c.ld || c.st; c.fault = k && c.sz == 2; end
  assign y = c.fault;
endmodule
)v"},
    {"while_break.sv", R"v(module t(input logic [3:0] r, output logic [2:0] n);
  always_comb begin
    int i;
    i = 0; n = 0;
    while (i < 4) begin
      if (r[i]) break;
      i++; n++;
    end
  end
endmodule
)v"},
    {"xilinx_cells.v", R"v(module t(input ck, rst, a, b, output q, output y);
  wire n, clk;
  BUFG g(.I(ck), .O(clk));
  LUT2 #(.INIT(4'h8)) l(.O(n), .I0(a), .I1(b));
  FDRE #(.INIT(1'b0)) f(.Q(q), .C(clk), .CE(1'b1), .R(rst), .D(n));
  assign y = q && !a;
endmodule
)v"},
});

}  // namespace hilt::testing
