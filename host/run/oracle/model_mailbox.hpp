#pragma once

// How hilt and a model's process talk. This file is compiled into both, so it includes nothing of hilt's.
//
// They share memory that holds a Mailbox and four arrays: the inputs, the expected values, their care bits, and where
// tests end. hilt fills in a batch of steps and sends one byte over a socket; the answer is one Reply byte. A batch
// may hold many tests, and its first and last may be parts of tests.

#include <cstddef>
#include <cstdint>

namespace hilt::mailbox {

enum class Reply : std::uint8_t {
    done,   ///< The batch's outputs are ready.
    threw,  ///< `message` says what.
    unfit,  ///< The model's ports are not the design's, and `message` says how.
    even,   ///< It gave a one-bit output an even number, and `message` says which.
    ended,  ///< The test's process is gone, and `wait_status` says how.
};

/// Where in a test the model is.
enum class Phase : std::uint8_t { starting, constructing, stepping, destroying, finished };

/// The start of the shared memory. The arrays follow it.
struct Mailbox {
    // hilt writes these once.
    std::uint64_t input_words;   ///< The size of the array of inputs.
    std::uint64_t output_words;  ///< The size of the arrays of values and of care bits.
    std::uint64_t most_steps;    ///< The size of the array of ends.
    bool fork_each_test;

    // hilt writes these for each batch.
    std::uint64_t steps;
    std::uint64_t test_ends;  ///< How many tests end in it.
    bool wants_rule;          ///< Whether `message` should name the rule of each test's last step.

    // The model's process keeps its place in the batch here, where it outlasts the fork that runs a test.
    bool has_batch;
    std::uint64_t next_step;
    std::uint64_t next_end;

    // The model's process writes these, and hilt reads the first three while it runs.
    volatile Phase phase;
    volatile std::uint64_t tests_begun;
    volatile std::uint64_t steps_done;  ///< In the present test.
    int wait_status;
    char message[2048];  // NOLINT(*-avoid-c-arrays): <array> would slow the compile of the runner.

    /// Each of these has one packed vector for each step of the batch.
    std::uint64_t* inputs() { return reinterpret_cast<std::uint64_t*>(this + 1); }
    std::uint64_t* value() { return inputs() + input_words; }
    std::uint64_t* care() { return value() + output_words; }
    /// For each test that ends in the batch, how many of the batch's steps have run by then.
    std::uint64_t* ends() { return care() + output_words; }
};

}  // namespace hilt::mailbox
