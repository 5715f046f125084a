#pragma once

#include <array>

#include "alerts/observer.h"
#include "outputs/kafka/output.h"
#include "outputs/lake/output.h"

namespace logsmelt::outputs {

// Every output that a pipeline file can ask for. They commit in this order, and the lake must be first.
inline constexpr std::array kKinds{
    kLakeOutput,
    kKafkaOutput,
    alerts::kAlerts,
};

}  // namespace logsmelt::outputs
