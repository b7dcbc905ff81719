#pragma once

#include "rules/safety/outsider_text.h"
#include "rules/safety/script_hosts.h"

namespace willrun {

/// How much it matters that a script is given some text.
struct InjectionRisk {
  Severity severity = Severity::note;
  /// The trigger that brings the text, or what keeps outsiders away. It has no place when no line says so.
  Evidence reason;
};

InjectionRisk exposure_of(const JobGraph& graph, const ScriptHost& host, const InlineScript& script,
                          const OutsiderText& text);

}  // namespace willrun
