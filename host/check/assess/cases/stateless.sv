// Known-answer cases without state. Each is one instance, and answers.toml says what hilt must report of it.
// verilator lint_off DECLFILENAME
module stateless (
    input logic a, b, c,
    output logic both, not_both, fixed, first, chosen, all_three, majority,
    output logic [1:0] calls, next, vague,
    output logic [2:0] gated
);
  assigned assigned (.a, .b, .y(both));
  negated negated (.a, .b, .y(not_both));
  constants constants (.a, .y(fixed));
  looped looped (.v({c, a, c}), .enable(b), .y(gated));
  side_effect side_effect (.a, .y(first), .calls);
  lookup lookup (.state({a, b}), .go(c), .next);
  unread unread (.a, .b);
  coupled coupled (.a, .b, .c, .y(chosen));
  triple triple (.a, .b, .c, .y(all_three));
  unknown_bit unknown_bit (.a, .y(vague));
  voter voter (.a, .b, .c, .y(majority));
endmodule

module assigned (input logic a, b, output logic y);
  assign y = a && b;
endmodule

module negated (input logic a, b, output logic y);
  assign y = !(a && b);
endmodule

module constants (input logic a, output logic y);
  localparam bit ON = 1'b1;
  always_comb begin
    if ((ON || 1'b1) && a) y = 1'b1;
    else y = 1'b0;
  end
endmodule

module looped (input logic [2:0] v, input logic enable, output logic [2:0] y);
  always_comb for (int i = 0; i < 3; i++) y[i] = v[i] && enable;
endmodule

module side_effect (input logic a, output logic y, output logic [1:0] calls);
  always_comb begin
    calls = 2'd0;
    y = 1'b0;
    if (calls++ == 2'd0 && a) y = 1'b1;
  end
endmodule

// Few enough inputs that a simulator may replace the whole block with a table.
module lookup (input logic [1:0] state, input logic go, output logic [1:0] next);
  always_comb begin
    case (state)
      2'd0: next = go ? 2'd1 : state;
      2'd1: next = 2'd2;
      2'd2: next = go ? state : 2'd3;
      default: next = go ? 2'd1 : 2'd0;
    endcase
  end
endmodule

module unread (input logic a, b);
  logic unused;
  assign unused = a && b;
endmodule

module coupled (input logic a, b, c, output logic y);
  assign y = a && b || !a && c;
endmodule

module triple (input logic a, b, c, output logic y);
  assign y = a && b && c;
endmodule

module unknown_bit (input logic a, output logic [1:0] y);
  logic u;
  assign u = 1'bx;
  assign y[0] = a || u;
  assign y[1] = a && u;
endmodule

// It should be high when any two inputs are. The planted bug is that `a && c` is missing.
module voter (input logic a, b, c, output logic y);
  assign y = a && b || b && c;
endmodule
