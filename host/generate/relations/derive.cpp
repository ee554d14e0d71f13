#include "host/generate/relations/derive.hpp"

#include <algorithm>

#include "host/generate/relations/solver.hpp"

namespace hilt::relations {
namespace {

constexpr int attempts = 12;
constexpr int rounds = 6;

/// Inserting and removing steps may shift the ports that no feature names. This gives them the source's values again.
Value with_unnamed_of(const Value& source, const Value& model, const Class& of, const Footprint& footprint) {
    const Class* item_class = of.properties.front().type.item->of;
    const Items& originals = source.items().front().items();
    Items properties = model.items();
    Items items = properties.front().items();
    if (item_class == nullptr || items.size() != originals.size()) return model;
    for (std::size_t i = 0; i < items.size(); ++i) {
        Items parts = items[i].items();
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (!footprint.named.contains(&item_class->properties[part])) parts[part] = originals[i].items()[part];
        }
        items[i] = {Shape::object, std::move(parts)};
    }
    properties.front() = {Shape::list, std::move(items)};
    return {Shape::object, std::move(properties)};
}

}  // namespace

std::optional<Sample> derive(const Relation& relation, const Stage& stage, std::size_t variable, const Subject& subject,
                             const Sample& start, bool must_differ, Frame& frame, Random& random) {
    const std::size_t input = relation.variables[variable].input;
    const Class& of = *subject.metamodel().inputs[input];
    const Unknown unknown{&frame, variable};
    const auto holds = [&](const Expression* condition) { return evaluate(*condition, frame).truth() == true; };
    const auto is_open = [&](const Expression* condition) { return unknown.is_in(*condition) || holds(condition); };
    const Value first = subject.model_of(input, start);
    frame[variable] = first;
    if (!std::ranges::all_of(stage.conditions, is_open)) return std::nullopt;
    if (!stage.source && subject.is_design(input))
        return std::ranges::all_of(stage.conditions, holds) ? std::optional(start) : std::nullopt;

    Solver solver(stage.footprint, random);
    bool start_holds = false;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        frame[variable] = first;
        if (attempt > 0) solver.stir(relation.precondition, unknown);
        for (int round = 0; round < rounds; ++round) {
            for (const Expression* condition : stage.conditions) {
                if (!solver.put(*condition, Value::of_truth(true), unknown)) solver.stir(*condition, unknown);
            }
            if (stage.source)
                frame[variable] = with_unnamed_of(frame[*stage.source], frame[variable], of, stage.footprint);
            std::optional<Sample> sample = subject.sample_of(input, frame[variable]);
            if (!sample) break;
            frame[variable] = subject.model_of(input, *sample);
            if (!std::ranges::all_of(stage.conditions, holds)) continue;
            if (!must_differ || *sample != start) return sample;
            start_holds = true;
            break;
        }
    }
    frame[variable] = first;
    return start_holds ? std::optional(start) : std::nullopt;
}

}  // namespace hilt::relations
