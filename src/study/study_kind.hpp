// What a kind of study does with each of its points.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "study/scenario.hpp"
#include "torfly/registry.hpp"

namespace torfly {

/// Cells by column. Without a `status`, it is `ok`.
using Row = std::map<std::string, std::string>;

/// Appends to the row's note, unless the text is empty.
void add_note(Row& row, const std::string& text);

std::string encode(const std::vector<Row>& rows);
std::vector<Row> decode(std::string_view text);

struct Needs {
  /// 0 outside the flit model.
  std::uint32_t vcs = 0;
  double memory_bytes = 0;
  bool simgrid = false;
  /// Whether `expand` must find out which runs the point stands for.
  bool expands = false;
  /// Flits a VC in the flit model, and whether the flow control made that more than the usual default.
  Flits buffer = 0;
  bool raises_buffer = false;
  /// The keys under mpi.algorithms that are given for operations which the program never calls.
  std::vector<std::string> uncalled;

  /// Grows to cover another's needs too.
  void cover(const Needs& other);
};

struct StudyKind {
  static constexpr std::string_view kind = "study";

  std::vector<std::string> columns;
  /// Defaults that differ from other kinds'.
  std::map<std::string, std::string> defaults;
  /// The keys and sections that it does not read.
  std::vector<std::string> ignores;
  std::vector<std::string> saves;

  /// Checks a point without simulating it. Throws InputError.
  std::function<Needs(const Scenario&)> prepare;
  /// Runs in a process of its own. The folder is for what the study saves, and may not exist yet.
  std::function<Row(const Scenario&, const std::filesystem::path& folder)> run;
  /// A row for each run: its dotted cells are settings, and the others go into the run's result.
  /// A row with a `status` is a result already.
  std::function<std::vector<Row>(const Scenario&)> expand;
  /// The sections that no other kind reads.
  std::vector<std::string> owns;
  /// They follow `columns`, but only in a study where some run fills one of them.
  std::vector<std::string> optional_columns;
  /// In place of `run`, for a point with jobs: a row for each.
  std::function<std::vector<Row>(const Scenario&)> run_jobs;
  /// Where any other cell of a run becomes a column too: those that a point is expected to add.
  std::function<std::vector<std::string>(const Scenario&)> further_columns;
};

inline const StudyKind& kind_of(const Arguments& arguments) {
  return factories<StudyKind>().at(arguments.component("study").name);
}

}  // namespace torfly
