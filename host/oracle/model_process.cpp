#include "host/oracle/model_process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <new>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

using mailbox::Mailbox;
using mailbox::Phase;
using mailbox::Reply;
using Kind = ModelFailure::Kind;

/// Enough to make the cost of an exchange vanish, and little enough to stay in a processor's cache.
constexpr std::size_t batch_words = std::size_t{1} << 16;
constexpr int watch_interval_ms = 20;

void require(bool succeeded) {
    if (succeeded) return;
    throw tool_error("cannot start the model: " + std::generic_category().message(errno),
                     "check the limits on memory and on open files");
}

/// Hands out the steps of a list of tests, a batch at a time.
class Feed {
public:
    Feed(std::span<const Test> tests, std::size_t input_words) : tests_(tests), input_words_(input_words) {}

    /// Writes the inputs of the next `steps` steps, and where tests end among them. Gives the number of those ends.
    std::uint64_t fill(std::uint64_t steps, std::uint64_t* inputs, std::uint64_t* ends) {
        std::uint64_t test_ends = 0;
        for (std::uint64_t done = 0; done < steps;) {
            for (; left_in_test_ == 0; ++next_test_) {
                left_in_test_ = tests_[next_test_].steps();
                row_ = tests_[next_test_].rows.data();
                repeated_ = 0;
            }
            const std::uint64_t count = std::min(left_in_test_, steps - done);
            for (std::uint64_t i = 0; i < count; ++i, ++repeated_) {
                for (; repeated_ == row_->repeat; repeated_ = 0) ++row_;
                const auto words = row_->inputs.words();
                for (std::size_t word = 0; word < input_words_; ++word) *inputs++ = words[word];
            }
            done += count;
            left_in_test_ -= count;
            if (left_in_test_ == 0) ends[test_ends++] = done;
        }
        return test_ends;
    }

private:
    std::span<const Test> tests_;
    std::size_t input_words_;
    std::size_t next_test_ = 0;
    std::uint64_t left_in_test_ = 0;
    const Row* row_ = nullptr;
    std::uint64_t repeated_ = 0;
};

/// The test that the model was in. It never sees those without steps, and its count may be overwritten.
std::size_t failed_test(std::span<const Test> tests, std::uint64_t begun) {
    std::size_t index = 0;
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < tests.size() && seen < std::max<std::uint64_t>(begun, 1); ++i) {
        if (tests[i].steps() == 0) continue;
        index = i;
        ++seen;
    }
    return index;
}

}  // namespace

ModelProcess::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

void ModelProcess::Unmap::operator()(Mailbox* box) const {
    munmap(box, bytes);
}

ModelProcess::ModelProcess(const ModelProgram& program, const Interface& interface, Deadline::Seconds timeout)
    : timeout_(timeout),
      input_words_(words_for(interface.input_width())),
      output_width_(interface.output_width()),
      batch_steps_(1 + (batch_words / (1 + input_words_ + (2 * words_for(output_width_))))),
      box_(nullptr, Unmap{}) {
    const std::size_t all_inputs = batch_steps_ * input_words_;
    const std::size_t all_outputs = batch_steps_ * words_for(output_width_);
    const std::size_t bytes =
        sizeof(Mailbox) + ((all_inputs + (2 * all_outputs) + batch_steps_) * sizeof(std::uint64_t));
    Descriptor memory;
    memory.number = memfd_create("model", MFD_CLOEXEC);
    require(memory.number >= 0 && ftruncate(memory.number, static_cast<off_t>(bytes)) == 0);
    void* const shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.number, 0);
    require(shared != MAP_FAILED);
    box_ = {new (shared) Mailbox{.input_words = all_inputs,
                                 .output_words = all_outputs,
                                 .most_steps = batch_steps_,
                                 .fork_each_test = program.fork_each_test},
            Unmap{bytes}};
    inputs_ = box_->inputs();
    ends_ = box_->ends();
    value_ = box_->value();
    care_ = box_->care();

    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    socket_.number = ends[0];
    Descriptor far_end;
    far_end.number = ends[1];
    process_ = std::make_unique<Process>(
        Command{.arguments = {program.path.string(), std::to_string(far_end.number), std::to_string(memory.number)},
                .environment = {{"SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1"}},
                .inherited = {far_end.number, memory.number}});
}

std::variant<MaskedTrace, ModelFailure> ModelProcess::run(std::span<const Test> tests, bool wants_rule) {
    std::uint64_t steps = 0;
    for (const Test& test : tests) steps += test.steps();
    MaskedTrace expected{Trace(output_width_, steps), Trace(output_width_, steps)};
    box_->wants_rule = wants_rule;
    box_->phase = Phase::starting;
    box_->tests_begun = 0;
    box_->steps_done = 0;

    Feed feed(tests, input_words_);
    for (std::uint64_t first = 0; first < steps; first += batch_steps_) {
        const std::uint64_t count = std::min(batch_steps_, steps - first);
        box_->steps = count;
        box_->test_ends = feed.fill(count, inputs_, ends_);
        if (std::optional<ModelFailure> failure = exchange()) {
            failure->test = failed_test(tests, box_->tests_begun);
            return std::move(*failure);
        }
        std::copy_n(value_, count * words_for(output_width_), expected.value.words(first).data());
        std::copy_n(care_, count * words_for(output_width_), expected.care.words(first).data());
    }
    return expected;
}

std::string ModelProcess::message() const {
    return {box_->message, strnlen(box_->message, sizeof box_->message)};
}

std::optional<ModelFailure> ModelProcess::exchange() {
    // If the process is gone this fails, and so does the read below.
    const char request = 0;
    TEMP_FAILURE_RETRY(send(socket_.number, &request, 1, MSG_NOSIGNAL));
    if (!await_reply()) return stop(Kind::hung);

    Reply reply{};
    if (TEMP_FAILURE_RETRY(read(socket_.number, &reply, 1)) != 1) {
        const std::optional<ProcessResult> end = process_->wait(Deadline(timeout_));
        if (!end) return stop(Kind::hung);
        return end->signal != 0 ? stop(Kind::crashed, end->signal) : stop(Kind::exited, end->exit_code);
    }
    if (reply == Reply::done) return std::nullopt;
    if (reply == Reply::threw) return stop(Kind::threw);
    if (reply == Reply::unfit) return stop(Kind::unfit);
    const int status = box_->wait_status;
    return WIFSIGNALED(status) ? stop(Kind::crashed, WTERMSIG(status)) : stop(Kind::exited, WEXITSTATUS(status));
}

// Idle time is counted in intervals and not read from a clock, so that a machine that slept is not a model that hung.
bool ModelProcess::await_reply() const {
    const auto position = [&] {
        return std::tuple(Phase{box_->phase}, std::uint64_t{box_->tests_begun}, std::uint64_t{box_->steps_done});
    };
    auto last = position();
    for (Deadline::Seconds idle{0}; idle <= timeout_;) {
        pollfd watched{.fd = socket_.number, .events = POLLIN};
        const int ready = poll(&watched, 1, watch_interval_ms);
        if (ready > 0) return true;
        require(ready == 0 || errno == EINTR);
        idle += std::chrono::milliseconds(watch_interval_ms);
        if (const auto now = position(); std::exchange(last, now) != now) idle = {};
    }
    return false;
}

ModelFailure ModelProcess::stop(Kind kind, int code) {
    ModelFailure failure{.kind = kind, .phase = box_->phase, .step = box_->steps_done, .code = code};
    if (kind == Kind::threw || kind == Kind::unfit) failure.exception = message();
    failure.output = process_->stop().output;
    return failure;
}

}  // namespace hilt
