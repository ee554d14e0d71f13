// The interlock with a planted bug: the valve stays open while only one of the guard's channels reports it open.
`define INTERLOCK_BUG
`include "interlock.sv"
