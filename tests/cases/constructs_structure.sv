// Packages, interfaces, generate blocks, arrays of instances and ports of every shape. A leaf whose instances differ
// has no expectation of its own: the decisions that read its outputs have.

// One array of instances has an ascending range on purpose.
/* verilator lint_off ASCRANGE */
package structure_pkg;
  typedef enum logic [1:0] {IDLE, BUSY, DONE} phase_t;
  typedef struct packed {
    logic       valid;
    logic [2:0] tag;
  } request_t;

  function automatic logic inverse(input logic x);
    return !x;  // expect covered
  endfunction

  function automatic logic either(input logic x, input logic y = 1'b0);
    return inverse(x) || y;  // expect covered unreachable
  endfunction
endpackage

function automatic logic differ(input logic x, input logic y);
  return x ^ y;  // expect covered covered
endfunction

interface handshake;
  logic valid, ready;
  wire fire = valid && ready;  // expect covered covered
  // Called from outside only.
  function automatic logic both(input logic x);
    return x && valid;  // expect covered covered
  endfunction
  modport source(output valid, input fire);
endinterface

module sender (
    handshake.source link,
    input logic a, b,
    output logic sent
);
  assign link.valid = a || b;  // expect covered covered
  assign sent = link.fire && link.valid;  // expect covered unreachable
endmodule

module old_style (a, b, y);
  input a, b;
  output y;
  function only_first;
    input p;
    input q;
    only_first = p && !q;  // expect covered covered
  endfunction
  assign y = only_first(a, b);
endmodule

module gate #(parameter int W = 1) (input logic [W-1:0] a, b, output logic [W-1:0] y);
  assign y = a & b;
endmodule

module all_set #(parameter int N = 2) (input logic [N-1:0] bits, output logic y);
  if (N == 1) assign y = bits;
  else begin : halves
    logic low, high;
    all_set #(N / 2) lower (bits[N/2-1:0], low), upper (bits[N-1:N/2], high);
    assign y = low && high;
  end
endmodule

module constructs_structure
  import structure_pkg::either;
(
    input logic a, b, c,
    input logic [7:0] d, e,
    input logic [3:0] words[2],
    input structure_pkg::request_t request,
    input logic [69:0] wide,
    output structure_pkg::phase_t phase,
    output logic [19:0] y,
    output logic [7:0] masked
);
  assign y[0] = either(.x(a));
  assign y[1] = differ(b, request.valid);
  assign phase = request.tag == 3'd5 ? structure_pkg::DONE : structure_pkg::IDLE;  // expect covered

  handshake link ();
  assign link.ready = c;
  sender send (.link, .a, .b, .sent(y[2]));

  old_style old (a && c, b, y[3]);  // expect covered covered
  gate narrow (a, b, y[4]);
  gate #(8) broad (d, e, masked);

  logic [1:0] up, down;
  gate rising[0:1] (.a({a, 1'b0}), .b(d[1:0]), .y(up));
  gate falling[1:0] ({1'b0, a}, d[1:0], down);
  assign y[5] = up[1] || up[0];  // expect covered unreachable
  assign y[6] = down[1] || down[0];  // expect unreachable covered

  all_set #(4) tree (d[3:0], y[7]);

  for (genvar i = -1; i < 1; i++)
    for (genvar j = 1; j >= 0; j--) assign y[10+2*i+j] = d[i+1] || e[j];

  supply1 vdd;
  assign y[12] = vdd && words[0] < words[1];  // expect unreachable covered
  assign y[13] = wide[69:60] == 10'h2a5 && wide[0];  // expect covered covered
  assign y[14] = $onehot(d) || $onehot0(d);  // expect unreachable covered
  assign y[15] = $signed(d) < 0 && d < 8'd128;  // expect unreachable unreachable
  assign y[16] = e != 0 && d / e > d;  // expect unreachable unreachable
  assign y[17] = ($signed(d) >>> 7) == -8'sd1 && d[7];  // expect unreachable unreachable
  assign y[18] = link.both(c);
  assign y[19] = d[e[2:0]-:4] == 4'hf && e[2];  // expect covered covered
endmodule
