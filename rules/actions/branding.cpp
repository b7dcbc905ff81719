#include "rules/actions/branding.h"

#include <fmt/format.h>

#include "base/wording.h"

namespace willrun::rules {
namespace {

// The names that workflow-parser/src/action-v1.0.json in actions/languageservices allows, and `black` from the manual.
constexpr std::string_view branding_colors = "black blue gray-dark green orange purple red white yellow";
constexpr std::string_view branding_icons =
    "activity airplay alert-circle alert-octagon alert-triangle align-center align-justify align-left align-right "
    "anchor aperture archive arrow-down arrow-down-circle arrow-down-left arrow-down-right arrow-left "
    "arrow-left-circle arrow-right arrow-right-circle arrow-up arrow-up-circle arrow-up-left arrow-up-right at-sign "
    "award bar-chart bar-chart-2 battery battery-charging bell bell-off bluetooth bold book book-open bookmark box "
    "briefcase calendar camera camera-off cast check check-circle check-square chevron-down chevron-left "
    "chevron-right chevron-up chevrons-down chevrons-left chevrons-right chevrons-up circle clipboard clock cloud "
    "cloud-drizzle cloud-lightning cloud-off cloud-rain cloud-snow code command compass copy corner-down-left "
    "corner-down-right corner-left-down corner-left-up corner-right-down corner-right-up corner-up-left "
    "corner-up-right cpu credit-card crop crosshair database delete disc dollar-sign download download-cloud droplet "
    "edit edit-2 edit-3 external-link eye eye-off fast-forward feather file file-minus file-plus file-text film "
    "filter flag folder folder-minus folder-plus gift git-branch git-commit git-merge git-pull-request globe grid "
    "hard-drive hash headphones heart help-circle home image inbox info italic layers layout life-buoy link link-2 "
    "list loader lock log-in log-out mail map map-pin maximize maximize-2 menu message-circle message-square mic "
    "mic-off minimize minimize-2 minus minus-circle minus-square monitor moon more-horizontal more-vertical move "
    "music navigation navigation-2 octagon package paperclip pause pause-circle percent phone phone-call "
    "phone-forwarded phone-incoming phone-missed phone-off phone-outgoing pie-chart play play-circle plus plus-circle "
    "plus-square pocket power printer radio refresh-ccw refresh-cw repeat rewind rotate-ccw rotate-cw rss save "
    "scissors search send server settings share share-2 shield shield-off shopping-bag shopping-cart shuffle sidebar "
    "skip-back skip-forward slash sliders smartphone speaker square star stop-circle sun sunrise sunset tablet tag "
    "target terminal thermometer thumbs-down thumbs-up toggle-left toggle-right trash trash-2 trending-down "
    "trending-up triangle truck tv type umbrella underline unlock upload upload-cloud user user-check user-minus "
    "user-plus user-x users video video-off voicemail volume volume-1 volume-2 volume-x watch wifi wifi-off wind x "
    "x-circle x-square zap zap-off zoom-in zoom-out";

}  // namespace

void check_branding(const yaml::Node& branding, Problems& out) {
  for (const auto& [key, known] : {std::pair("icon", branding_icons), std::pair("color", branding_colors)}) {
    const yaml::Node& value = branding[key];
    if (!value.is_scalar() || is_listed(to_lower(value.text()), known)) continue;
    const auto names = split_words(known);
    const std::string guess = did_you_mean(value.text(), {names.begin(), names.end()});
    out.push_back({value.span, fmt::format("the Marketplace has no {} `{}`", key, abbreviated(value.text())),
                   guess.empty() ? "choose one that GitHub's manual lists under `branding`" : guess, Severity::note});
  }
}

}  // namespace willrun::rules
