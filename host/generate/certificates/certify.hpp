#pragma once

#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"
#include "host/generate/reach/certificate.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// What may spare the search for a certificate that a finding lacks.
struct CertificateHints {
    Certificates found;               ///< For this very design.
    std::vector<std::string> stored;  ///< Texts of proofs.json.
};

/// Moves the certificates of the report's proofs into `report.certificates`, and searches for those that are missing.
/// A proof that has none by the deadline becomes unknown, with a warning. `design` was loaded with
/// `options`.
void certify(const Design& design, const DesignOptions& options, Report& report, const Deadline& deadline,
             CertificateHints hints = {}, std::size_t jobs = 1);

}  // namespace hilt
