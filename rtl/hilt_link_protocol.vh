// The link's constants, for gateware and host alike. docs/internals/protocol.md explains them.
// Include this file inside a module. No module needs all of it.
// verilator lint_off UNUSEDPARAM

localparam [7:0] FLAG = 8'h7e;
localparam [7:0] ESCAPE = 8'h7d;
localparam [7:0] ESCAPE_MASK = 8'h20;

localparam [31:0] CRC_POLYNOMIAL = 32'hedb8_8320;
localparam [31:0] CRC_INITIAL = 32'hffff_ffff;
// What the register holds after a frame and its own check bytes.
localparam [31:0] CRC_RESIDUE = 32'hdebb_20e3;
localparam integer CRC_BYTES = 4;

// Buffer space is given back in blocks, so that a count of them fits one byte.
localparam integer BLOCK_LOG2 = 5;
localparam integer MIN_BUFFER_LOG2 = 9;
localparam integer MIN_PAYLOAD_LOG2 = 6;

// The header of a host's frame: where its bytes are, and the bits of the control byte.
localparam integer HOST_CONTROL = 0;
localparam integer HOST_SEQUENCE = 1;
localparam integer HOST_RECEIVED = 2;
localparam integer HOST_HEADER_BYTES = 3;
localparam integer CONTROL_CLOSE = 0;
localparam integer CONTROL_OPEN = 1;
localparam integer CONTROL_RESEND = 2;
localparam integer CONTROL_REWIND = 3;
localparam integer CONTROL_SIZE = 4;
localparam integer SIZE_BITS = 2;

// The header of a board's frame: where its bytes are, and the bits of the status byte.
localparam integer BOARD_STATUS = 0;
localparam integer BOARD_EXPECTED = 1;
localparam integer BOARD_CONSUMED = 2;
localparam integer BOARD_OFFSET_LOW = 3;
localparam integer BOARD_OFFSET_HIGH = 4;
localparam integer BOARD_HEADER_BYTES = 5;
localparam integer STATUS_GAP = 0;
localparam integer STATUS_OPEN = 1;
localparam integer STATUS_RESEND = 2;
localparam integer STATUS_REWIND = 3;
localparam integer STATUS_DAMAGED = 4;
localparam integer DAMAGED_BITS = 4;
// The size of the buffers follows the offset, in the same two bytes.
localparam integer OFFSET_BITS = 13;

// verilator lint_on UNUSEDPARAM
