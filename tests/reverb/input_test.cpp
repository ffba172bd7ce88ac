#include <gmock/gmock.h>

#include "reverb/input_file.h"
#include "reverb/presets.h"
#include "reverb/tables.h"
#include "tests/support/records.h"

namespace reverb {
namespace {

using testing::HasSubstr;

Input FromText(const std::string& text) { return MakeInput(ParseSettings(text, "sea.in")); }

TEST(InputFile, ReadsAsUsersSaveIt) {
  const Input clean{.frequency_hz = 250, .pings = 10};
  for (const char* text :
       {"frequency_hz = 250\npings = 10\n", "frequency_hz=250\rpings=10",
        "\xEF\xBB\xBF# sea\r\n\r\nFREQUENCY_HZ = 250 # Hz\r\n\tPings\t=\t10\r\n",
        "frequency_hz\xC2\xA0= 2.5e2\npings = 010\n", "frequency_hz = +250.\npings = +10"}) {
    EXPECT_EQ(FromText(text), clean) << text;
  }
}

TEST(InputFile, ErrorsNameTheLineAndTheCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nfrequncy_hz = 1", "sea.in:2: unknown key 'frequncy_hz'"},
           {"pings = 1\nPINGS = 2", "sea.in:2: pings is already set on line 1"},
           {"pings 4", "sea.in:1: cannot read 'pings 4'"},
           {"pings = 0", "pings is '0', but must be a whole number from 1 to 1000000"},
           {"pings = 1.5", "whole number"},
           {"pings =", "pings is ''"},
           {"random_stream = -1", "random_stream is '-1'"},
           {"random_stream = 18446744073709551616", "random_stream is"},
           {"frequency_hz = nan", "frequency_hz is 'nan'"},
           {"frequency_hz = 0x10", "frequency_hz is '0x10'"},
           {"density_ratio = 1,5", "no commas"},
           {"pings = 1\nfrequency_hz = 7.9", "sea.in:2: the waveguide has no trapped mode"},
           {"bottom_speed_m_per_s = 1500", "no trapped mode"},
           {"frequency_hz = 20000\nwater_depth_m = 10000", "the limit is 4096"},
           {"water_depth_m = 40", "sea.in:1: receiver_depth_m (50) must be at most"},
           {"range_min_m = 20000", "must be below range_max_m"},
           {"range_bins = 65536\nbearing_sectors = 65536", "sea.in:2: range_bins times"},
           {std::string("p\0i\0", 4), "UTF-16"}}) {
    EXPECT_THAT(support::ErrorOf([&file = text] { FromText(file); }), HasSubstr(message));
  }
}

TEST(InputFile, RefusesWhatIsNotASmallFile) {
  const support::Scratch folder;
  const auto error = [](const auto& path) {
    return support::ErrorOf([&] { ReadSmallFile(path); });
  };
  EXPECT_THAT(error(folder.path() / "absent"), HasSubstr("absent: cannot read"));
  EXPECT_THAT(error(folder.path()), HasSubstr("cannot read"));
  EXPECT_THAT(error("/dev/zero"), HasSubstr("limit of 1 MiB"));
}

TEST(Resolve, FlagsOverrideTheFileWhichOverridesThePreset) {
  const support::Scratch folder;
  const Input input = Resolve({.preset = "large",
                               .file = folder.Write("a.in", "pings = 2\nlambert_db = -30"),
                               .flags = {{"pings", "3"}}});
  EXPECT_EQ(input.pings, 3);
  EXPECT_EQ(input.lambert_db, -30);
  EXPECT_EQ(input.range_bins, 3200);
}

TEST(Resolve, RefusesAFileThatSetsNothing) {
  const support::Scratch folder;
  for (const char* text : {"", " \r\n\n", "\xEF\xBB\xBF# pings = 2\n"}) {
    EXPECT_THAT(support::ErrorOf([&] { Resolve({.file = folder.Write("a.in", text)}); }),
                HasSubstr("a.in: the file sets no key"));
  }
}

TEST(Presets, AreTheReferenceInputs) {
  EXPECT_EQ(Resolve({.preset = "quick"}), Input{});
  for (const std::string& name : PresetNames()) {
    EXPECT_EQ(Resolve({.preset = name}),
              Resolve({.file = support::DataPath("reference/" + name + ".in")}));
  }
  EXPECT_EQ(TableBytes(Resolve({.preset = "large"})) >> 20, 203);
}

TEST(Presets, MatchWhateverTheTaskSize) {
  EXPECT_EQ(MatchingPresetName({.cells_per_task = 7}), "quick");
  EXPECT_EQ(MatchingPresetName({.pings = 81}), std::nullopt);
}

}  // namespace
}  // namespace reverb
