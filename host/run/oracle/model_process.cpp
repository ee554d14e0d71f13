#include "host/run/oracle/model_process.hpp"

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
    throw tool_error("cannot-start"_name, "cannot start the model: " + std::generic_category().message(errno),
                     "check the limits on memory and on open files");
}

/// The test that the model was in. It never sees those without steps, and its count may be overwritten.
std::size_t failed_test(const Block& block, std::uint64_t begun) {
    std::size_t test = block.pieces.front().test;
    std::uint64_t seen = 0;
    for (const Block::Piece& piece : block.pieces) {
        if (piece.steps == 0) continue;
        test = piece.test;
        if (++seen >= begun) break;
    }
    return test;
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
      input_words_(model_input_words(interface)),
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
    std::packaged_task<std::unique_ptr<Process>()> start([&] {
        return std::make_unique<Process>(
            Command{.arguments = {program.path.string(), std::to_string(far_end.number), std::to_string(memory.number)},
                    .environment = {{"SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1"}},
                    .inherited = {far_end.number, memory.number}});
    });
    std::future<std::unique_ptr<Process>> started = start.get_future();
    parent_ = std::async(std::launch::async, [start = std::move(start), over = is_over_.get_future()]() mutable {
        start();
        over.wait();
    });
    process_ = started.get();
}

std::optional<ModelFailure> ModelProcess::run(const Block& block, const Request& request) {
    box_->wants_rule = request.wants_rule;
    box_->tests_begun = is_in_test_ ? 1 : 0;
    if (!is_in_test_) {
        box_->phase = Phase::starting;
        box_->steps_done = 0;
    }

    const std::size_t output_words = words_for(output_width_);
    auto piece = block.pieces.begin();
    for (std::uint64_t first = 0; first < block.steps; first += batch_steps_) {
        const std::uint64_t count = std::min(batch_steps_, block.steps - first);
        std::copy_n(request.inputs + (first * input_words_), count * input_words_, inputs_);
        std::uint64_t test_ends = 0;
        for (; piece != block.pieces.end() && piece->begin + piece->steps <= first + count; ++piece) {
            if (piece->ends_test && piece->steps != 0) ends_[test_ends++] = piece->begin + piece->steps - first;
        }
        box_->steps = count;
        box_->test_ends = test_ends;
        if (std::optional<ModelFailure> failure = exchange()) {
            failure->test = failed_test(block, box_->tests_begun);
            return failure;
        }
        std::copy_n(value_, count * output_words, request.value + (first * output_words));
        std::copy_n(care_, count * output_words, request.care + (first * output_words));
    }
    // The model hears of the end of a test only with its last step.
    if (block.steps != 0) is_in_test_ = !block.pieces.back().ends_test;
    return std::nullopt;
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
    if (reply == Reply::even) return stop(Kind::even);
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
    if (kind == Kind::threw || kind == Kind::unfit || kind == Kind::even) failure.exception = message();
    failure.output = process_->stop().output;
    return failure;
}

}  // namespace hilt
