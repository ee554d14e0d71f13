// Van Eijk's algorithm, on latches. Those that agree in all samples are taken to be one, and a class is split whenever
// a step from such a state tells its members apart. What is left in the end is inductive.

#include "host/engine/prove/correspondence.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "host/engine/graph/random.hpp"

namespace hilt {
namespace {

class LatchClasses {
public:
    LatchClasses(const Aig& aig, const Merges& known, const Samples& samples, const std::vector<std::uint32_t>& apart,
                 Budget& budget)
        : merges(known), aig_(aig), known_(known), budget_(budget), plain_(aig, known, budget) {
        // A class has the literals that are false at power-up, so all can start in that of the constant.
        for (const std::uint32_t i : samples.latches()) {
            if (known[i] != aig.latches()[i].value) continue;
            members_.push_back({i, known[i] ^ aig.latches()[i].initial});
            merges[i] = Lit::constant(aig.latches()[i].initial);
        }
        all_ = members_;
        split([&](const Member& member) { return Lanes{apart[member.index]}; });
        for (std::size_t block = 0; block < samples.blocks(); ++block)
            split([&](const Member& member) { return samples.lanes(block, member.lit); });
        for (Member& member : members_) member.next = plain_.next(member.lit);
        for (const Lit input : aig.inputs()) {
            if (plain_.image(input) != unset) inputs_.push_back(input);
        }
    }

    /// Asks whether a step can tell any members apart, and splits the classes until none that it assumed can.
    Answer refine() {
        Merges assumed = merges;
        for (std::size_t i = 0; i < assumed.size(); ++i) {
            if (known_[i] != aig_.latches()[i].value) assumed[i] = merged(known_[i]);
        }
        AnyStep step(aig_, assumed, budget_);
        struct Claim {
            Lit lit;
            Lit leader;
            Lit fails;
        };
        std::vector<Claim> claims;
        for (const Member& member : members_) {
            const Lit leader = merged(member.lit);
            if (leader == member.lit) continue;
            const Lit next = step.next(member.lit);
            const Lit fails = step.flat.differ(next, leader == never ? never : step.next(leader));
            if (fails != never) claims.push_back({member.lit, leader, fails});
        }
        for (Answer result = Answer::no;; result = Answer::yes) {
            Word failures(claims.size());
            std::ranges::transform(claims, failures.begin(), &Claim::fails);
            const Answer answer = claims.empty() ? Answer::no : step.solve({}, failures);
            if (answer == Answer::no && result == Answer::no) merges = assumed;
            if (answer != Answer::yes) return answer == Answer::no ? result : answer;
            step.load_solution();
            plain_.values.resize(plain_.flat.size());
            for (const Member& member : all_) set(plain_.now(member.lit), step[step.now(member.lit)]);
            for (const Lit input : inputs_)
                set(plain_.now(input), step.image(input) == unset ? 0 : step[step.image(input)]);
            explore();
            std::erase_if(claims, [&](const Claim& claim) { return merged(claim.lit) != merged(claim.leader); });
        }
    }

    void number(std::vector<std::uint32_t>& apart) const {
        for (const Member& member : all_) apart[member.index] = merged(member.lit).code();
    }

    Merges merges;

private:
    struct Member {
        std::uint32_t index = 0;
        Lit lit;
        Lit next;  ///< In `plain_`.
    };

    [[nodiscard]] Lit merged(Lit lit) const {
        return lit.is_constant() ? lit : merges[aig_.node(lit).index] ^ lit.negated();
    }
    void set(Lit lit, Lanes value) { plain_.values[lit.node()] = lit.negated() ? ~value : value; }

    /// Returns the lanes in which members differ that were of one class.
    Lanes split(const auto& value_of) {
        Lanes differing = 0;
        std::map<std::pair<Lit, Lanes>, Lit> new_leaders;
        led_.resize(merges.size());
        for (const Member& member : members_) {
            const Lit leader = merged(member.lit);
            const Lanes value = led_[member.index] = value_of(member);
            const Lanes expected = leader == never ? 0 : led_[aig_.node(leader).index];
            if (value == expected) continue;
            differing |= value ^ expected;
            merges[member.index] =
                new_leaders.try_emplace({leader, value}, member.lit).first->second ^ member.lit.negated();
            if (merged(member.lit) == member.lit) freed_.push_back(member.lit);
        }
        budget_.spend(5 * members_.size());
        if (differing == 0) return 0;
        std::vector<bool> has_company(merges.size());
        for (const Member& member : members_) {
            const Lit leader = merged(member.lit);
            if (leader == member.lit) continue;
            has_company[member.index] = true;
            if (leader != never) has_company[aig_.node(leader).index] = true;
        }
        std::erase_if(members_, [&](const Member& member) { return !has_company[member.index]; });
        return differing;
    }

    /// Simulation finds most of what SAT would find next, near the state in `plain_`: the bits that have just been
    /// freed are what kept others in their class, as the low bits of a counter keep the high ones 0.
    void explore() {
        constexpr int patience = 3;
        constexpr std::size_t most_recent = 64;
        for (int misses = 0; misses < patience && !members_.empty();) {
            // Lane 0 stays as it is. The others change their latches, their inputs or both, some more and some less.
            for (const Member& member : all_)
                set(plain_.now(member.lit), plain_[plain_.now(member.lit)] ^ (sparse() & 0xffff'ffff'0000'0000));
            for (const Lit input : plain_.flat.inputs())
                plain_.values[input.node()] ^= sparse() & 0xffff'0000'ffff'0000;
            for (const Lit lit : std::span(freed_).last(std::min(freed_.size(), most_recent)))
                plain_.values[plain_.now(lit).node()] ^=
                    (&lit == &freed_.back() ? random_.word() : sparse()) & ~Lanes{1};
            for (const Member& member : members_) set(plain_.now(member.lit), plain_[plain_.now(merged(member.lit))]);
            plain_.evaluate();
            const Lanes differing = split([&](const Member& member) { return plain_[member.next]; });
            misses = differing == 0 ? misses + 1 : 0;
            const Lanes lane = differing == 0 ? 1 : differing & -differing;
            for (Lanes& value : plain_.values) value = (value & lane) != 0 ? ~Lanes{0} : 0;
            budget_.spend(15 * (inputs_.size() + all_.size()));
        }
    }

    Lanes sparse() {
        const Lanes word = random_.word();
        const Lanes other = scrambled(word);
        return word & (other | 0x1111'1111'1111'1111) &
               ((std::rotl(word, 23) & std::rotl(other, 37) & std::rotl(other, 11)) | 0x3333'3333'3333'3333);
    }

    const Aig& aig_;
    const Merges& known_;
    Budget& budget_;
    AnyStep plain_;  ///< With only the known merges, for simulation.
    Random random_{1};
    std::vector<Member> all_;
    std::vector<Member> members_;  ///< Those that are not alone in their class. A leader comes before its class.
    std::vector<Lanes> led_;       ///< By latch.
    Word inputs_;                  ///< Those that `plain_` reads.
    Word freed_;
};

}  // namespace

std::optional<Merges> equal_latches(const Aig& aig, const Merges& known, const Samples& samples,
                                    std::vector<std::uint32_t>& apart, Budget& budget) {
    apart.resize(known.size());
    for (LatchClasses classes(aig, known, samples, apart, budget);;) {
        const Answer answer = classes.refine();
        classes.number(apart);
        if (answer == Answer::unknown) return std::nullopt;
        if (answer == Answer::no) return std::move(classes.merges);
    }
}

}  // namespace hilt
