# The digest of TEXT as a content security policy writes it.
function(willrun_policy_hash text result)
  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  set(base64 "")
  # Each base 64 digit is six bits of the two hexadecimal digits that it overlaps.
  foreach(bit RANGE 0 252 6)
    math(EXPR start "${bit} / 4")
    string(SUBSTRING "${hex}0" ${start} 2 pair)
    math(EXPR value "(0x${pair} >> (2 - ${bit} % 4)) & 63")
    string(SUBSTRING "${digits}" ${value} 1 digit)
    string(APPEND base64 "${digit}")
  endforeach()
  set(${result} "'sha256-${base64}='" PARENT_SCOPE)
endfunction()

# willrun_embed_page(TARGET FOLDER)
# Puts FOLDER's page.html, page.css and the bundle of main.js together as `page_template`, in page_template.h.
function(willrun_embed_page target folder)
  file(GLOB parts CONFIGURE_DEPENDS "${folder}/*.html" "${folder}/*.css" "${folder}/*.js")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
  file(READ "${folder}/page.html" html)
  file(READ "${folder}/page.css" style)
  execute_process(COMMAND "${ESBUILD}" main.js --bundle --format=esm --log-level=warning
                  WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE script COMMAND_ERROR_IS_FATAL ANY)
  willrun_policy_hash("${style}" style_hash)
  willrun_policy_hash("${script}" script_hash)
  string(CONFIGURE "${html}" html @ONLY)
  file(CONFIGURE OUTPUT page/page_template.h @ONLY CONTENT [[
#pragma once

constexpr const char* page_template = R"willrun_page(@html@)willrun_page";
]])
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page")
endfunction()
