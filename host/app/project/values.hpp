#pragma once

// From the text of a setting to its value. Each function throws an input error, with the setting's place.

#include <cstdint>
#include <string>
#include <vector>

#include "host/app/project/options.hpp"

namespace hilt::cli {

std::uint64_t whole_number(const Setting& setting, std::uint64_t least, std::uint64_t most);
double seconds(const Setting& setting);
double percentage(const Setting& setting);
/// A bare number is in MHz, as it is for FPGA tools.
double hertz(const Setting& setting);
/// The index of the setting's value among `names`, which are in the order of the enumeration that they name.
std::size_t choice(const Setting& setting, const std::vector<std::string>& names);
/// `I/N`, with I from 1.
Shard shard(const Setting& setting);
/// Values for ports. They are read once the ports are known.
Assignment assignment(const Setting& setting);

/// Adds NAME=VALUE, in place of an earlier one of that name.
void assign(std::vector<std::string>& assignments, const Setting& setting, bool needs_value);
/// Adds `NAME[:PERIOD[:PHASE]]`.
void add_clock(std::vector<GivenClock>& clocks, const Setting& setting);
/// The text of a setting that names this clock, and gives it no period.
std::string clock_setting(const std::string& name);
void add_name(std::vector<std::string>& names, const Setting& setting);
/// File lists often name a file twice, which would declare its modules twice.
void add_path(std::vector<fs::path>& paths, const Setting& setting);
/// Adds `NAME: EXPR`, `NAME if PARENT: EXPR` for a proposition, or just the expression for an assumption.
void add_predicate(std::vector<Predicate>& predicates, const Setting& setting, Predicate::Role role);

}  // namespace hilt::cli
