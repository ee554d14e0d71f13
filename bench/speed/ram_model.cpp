#include "hilt_model.hpp"
#include "ram.hpp"

struct Model {
    Ram ram;

    void step(const hilt::Inputs& in, hilt::Outputs& out) { out.q = ram.step(in); }
};

HILT_MODEL(Model);
