#include "readers.hpp"

#include <stdexcept>

#include "core/files.hpp"
#include "study/resolver.hpp"
#include "study/scenario.hpp"
#include "study/sweep.hpp"
#include "study/yaml.hpp"
#include "torfly/booksim.hpp"
#include "torfly/errors.hpp"
#include "torfly/fit.hpp"
#include "torfly/study.hpp"

namespace torfly::test {
namespace {

/// Checks the study, in which FILE stands for the file, as `torfly check` does.
Reader named_by(const std::string& study) {
  return [study](const std::filesystem::path& file) {
    std::filesystem::path wrapper = file;
    wrapper += ".yaml";
    if (!exists(wrapper))
      write_file(wrapper, std::string(study).replace(study.find("FILE"), 4, file.filename().string()));
    const Study checked(wrapper);
  };
}

/// What torfly writes, it must be able to read.
void require_readable(const std::string& yaml) {
  try {
    parse_yaml(yaml, "written.yaml");
  } catch (const InputError& error) {
    throw std::logic_error(error.what() + ("\n" + yaml));
  }
}

/// It builds no network, since a right study may ask for hours of search.
void read_study(const std::filesystem::path& file) {
  const Document document = load_document(file, {});
  const Sweep sweep(document);
  for (const std::size_t point : {std::size_t{0}, sweep.size() - 1}) {
    const NodePtr settings = with_routing_name(sweep.settings(point));
    resolve(*settings);
    require_readable(to_yaml(*settings));
  }
}

void fit_measurements(const std::filesystem::path& file) {
  const Fit fit = fit_regimes(read_measurements(file).rows);
  fit_as_json(fit);
  require_readable(fitted_machine(fit).yaml);
}

}  // namespace

const std::map<std::string, Reader>& readers() {
  const std::string four = "topology: {name: torus, dims: 2x2}\n";
  static const std::map<std::string, Reader> all{
      {"study", read_study},
      {"measurements", fit_measurements},
      {"booksim", [](const std::filesystem::path& file) { require_readable(import_booksim(file).yaml); }},
      {"matrix", named_by(four + "study: link-load\ntraffic: {pattern: {name: matrix, path: FILE}}")},
      {"edge-list", named_by("study: link-load\ntopology: {name: graph, path: FILE}")},
      {"map-file", named_by(four + "study: link-load\nhost: {ranks: 2}\nmapping: {name: file, path: FILE}")},
      {"node-list",
       named_by(
           "study: link-load\ntopology: {name: torus, dims: 3x3}\nprocessors: {name: file, path: FILE}")},
      {"schedule",
       named_by(four + "study: collective\nmodel: flit\n"
                       "collective: {op: allreduce, size: 64B, algorithm: {name: file, path: FILE}}")},
      {"msccl", named_by("topology: {name: mesh, dims: [2]}\nstudy: collective\nmodel: flit\n"
                         "collective: {op: allreduce, size: 64B, algorithm: {name: msccl, path: FILE}}")},
      {"goal", named_by(four + "study: program\nprogram: {name: goal, path: FILE}")},
      {"simgrid-trace", named_by(four + "study: program\nprogram: {name: simgrid-trace, path: FILE}")}};
  return all;
}

}  // namespace torfly::test
