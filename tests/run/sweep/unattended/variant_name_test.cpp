#include "run/record/variant_name.h"

#include <gtest/gtest.h>

#include <random>

#include "run/base/flag_values.h"
#include "run/sweep/variants/variant.h"

namespace {

using record::CanonicalVariant;

TEST(VariantName, TwoSpellingsAreOne) {
  EXPECT_EQ(CanonicalVariant("nice=5+batch"), "batch+nice=5");
  EXPECT_EQ(CanonicalVariant(" Slice = 0.1 S + NICE=05"), "nice=5+slice=100ms");
  EXPECT_EQ(CanonicalVariant("slice=0.5ms"), "slice=500us");
  EXPECT_EQ(CanonicalVariant("slice=1500us"), "slice=1.5ms");
  EXPECT_EQ(CanonicalVariant("default+nice=0"), "default");
  EXPECT_EQ(CanonicalVariant("sysctl:b=1+SYSCTL:a= X+rtprio"), "rtprio=31+sysctl:a=X+sysctl:b=1");
}

TEST(VariantName, OtherTextIsLeftAlone) {
  for (const char* text :
       {"", "+", "Lavd", "nice=five", "batch+idle", "slice=1e99s", "=", "\xff"}) {
    EXPECT_EQ(CanonicalVariant(text), text);
  }
}

TEST(VariantName, TheSpellingIsStableAndMeansTheSame) {
  const std::vector<std::string> pieces = {
      "batch", "Idle",   "default", "nice=", "nice=-3", "nice=0",      "slice=0.25s", "slice=7ns",
      "+",     "+",      "+",       " ",     "=",       "rtprio",      "idprio=4",    "sysctl:a=1",
      "1",     "slice=", "ms",      "e9",    "rr",      "sysctl:b.c=", "slice=1e6s"};
  std::mt19937 random(1);
  int valid = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string text;
    for (auto count = random() % 5 + 1; count > 0; --count)
      text += pieces[random() % pieces.size()];
    const std::string canonical = CanonicalVariant(text);
    ASSERT_EQ(CanonicalVariant(canonical), canonical) << text;
    host::Scheduling typed;
    try {
      typed = sweep::ParseVariant(text).scheduling;
    } catch (const base::UsageError&) {
      continue;
    }
    ++valid;
    ASSERT_EQ(sweep::ParseVariant(canonical).scheduling, typed) << text;
  }
  EXPECT_GT(valid, 200);
}

}  // namespace
