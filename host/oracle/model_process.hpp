#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/process.hpp"
#include "hil/core/test.hpp"
#include "host/oracle/model_build.hpp"
#include "host/oracle/model_errors.hpp"
#include "host/oracle/model_mailbox.hpp"

namespace hilt {

/// A running model program, which serves one test after another.
class ModelProcess {
public:
    /// `timeout` is how long one step may take. Throws a tool error if the program cannot be started.
    ModelProcess(const ModelProgram& program, const Interface& interface, Deadline::Seconds timeout);

    /// What the model expects of the tests, end to end. After a failure the process is gone, and this object is of no
    /// more use.
    std::variant<MaskedTrace, ModelFailure> run(std::span<const Test> tests, bool wants_rule);

    /// After a run with `wants_rule`, the name of the rule that applied in its last step.
    [[nodiscard]] std::string last_rule() const { return message(); }

private:
    class Descriptor {
    public:
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();
        int number = -1;
    };
    struct Unmap {
        std::size_t bytes;
        void operator()(mailbox::Mailbox* box) const;
    };

    [[nodiscard]] std::string message() const;
    /// Has the model run the batch in the mailbox.
    std::optional<ModelFailure> exchange();
    /// Waits while the model makes progress. False if it stops making any.
    [[nodiscard]] bool await_reply() const;
    /// Ends the process, and says where the model was.
    ModelFailure stop(ModelFailure::Kind kind, int code = 0);

    Deadline::Seconds timeout_;
    std::size_t input_words_;
    std::size_t output_width_;
    std::uint64_t batch_steps_;
    std::unique_ptr<mailbox::Mailbox, Unmap> box_;
    /// The mailbox's arrays. A model with a stray pointer can overwrite the sizes in there, so they are read once.
    std::uint64_t* inputs_ = nullptr;
    std::uint64_t* ends_ = nullptr;
    const std::uint64_t* value_ = nullptr;
    const std::uint64_t* care_ = nullptr;
    Descriptor socket_;
    std::unique_ptr<Process> process_;
};

}  // namespace hilt
