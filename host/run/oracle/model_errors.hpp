#pragma once

// What the user reads when a model fails.

#include <cstddef>
#include <cstdint>
#include <string>

#include "hil/core/deadline.hpp"
#include "hil/core/error.hpp"
#include "hil/core/process.hpp"
#include "host/run/oracle/model_mailbox.hpp"

namespace hilt {

/// The error for a compiler run that failed, placed in the user's own code. `file` is spelled as the compiler got it.
Error model_compile_error(const fs::path& file, const ProcessResult& compiler);

/// How and where a running model failed.
struct ModelFailure {
    enum class Kind : std::uint8_t { threw, unfit, even, crashed, exited, hung };

    Kind kind = Kind::crashed;
    mailbox::Phase phase = mailbox::Phase::starting;
    std::size_t test = 0;  ///< Its index among those that were run together.
    std::uint64_t step = 0;
    std::string exception;  ///< If it threw, is unfit or gave an even number.
    int code = 0;           ///< The signal if it crashed, the status if it exited.
    std::string output;     ///< What it printed in this test.
};

/// The error for such a failure in the named test. `timeout` is the one that a hang ran into.
Error model_run_error(const fs::path& file, const std::string& test, const ModelFailure& failure,
                      Deadline::Seconds timeout);

}  // namespace hilt
