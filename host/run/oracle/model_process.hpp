#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "hil/core/block.hpp"
#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/process.hpp"
#include "host/run/oracle/model_build.hpp"
#include "host/run/oracle/model_errors.hpp"
#include "host/run/oracle/model_mailbox.hpp"

namespace hilt {

/// A running model program, which serves one test after another.
class ModelProcess {
public:
    /// `timeout` is how long one step may take. Throws a tool error if the program cannot be started.
    ModelProcess(const ModelProgram& program, const Interface& interface, Deadline::Seconds timeout);

    struct Request {
        const std::uint64_t* inputs;  ///< model_input_words() for each step.
        std::uint64_t* value;         ///< Like `care`, it receives a packed vector for each step.
        std::uint64_t* care;
        bool wants_rule;
    };
    /// Has the model go through a block. After a failure the process is gone, and this object is of no more use.
    std::optional<ModelFailure> run(const Block& block, const Request& request);
    /// Whether the last block ended before its last test did.
    [[nodiscard]] bool is_in_test() const { return is_in_test_; }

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
    bool is_in_test_ = false;
    std::unique_ptr<mailbox::Mailbox, Unmap> box_;
    /// The mailbox's arrays. A model with a stray pointer can overwrite the sizes in there, so they are read once.
    std::uint64_t* inputs_ = nullptr;
    std::uint64_t* ends_ = nullptr;
    const std::uint64_t* value_ = nullptr;
    const std::uint64_t* care_ = nullptr;
    Descriptor socket_;
    /// A process ends with the thread that started it, and any thread may use this one. So it has a parent of its own,
    /// which waits until the promise is broken.
    std::future<void> parent_;
    std::promise<void> is_over_;
    std::unique_ptr<Process> process_;
};

}  // namespace hilt
