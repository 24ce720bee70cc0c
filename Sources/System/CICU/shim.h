// The copy of ICU that Foundation is built on, so that no program needs a second one.
#include <_foundation_unicode/uchar.h>
#include <_foundation_unicode/ucol.h>
#include <_foundation_unicode/unorm2.h>
#include <_foundation_unicode/ustring.h>

// ICU renames its functions with macros, which Swift does not see, so they get fixed names here.

/// A collator for the root locale, or NULL.
static inline UCollator *icu_open_collator(bool ignoresCase, bool readsNumbers) {
  UErrorCode status = U_ZERO_ERROR;
  UCollator *collator = ucol_open("", &status);
  ucol_setAttribute(collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
  ucol_setAttribute(collator, UCOL_STRENGTH, ignoresCase ? UCOL_SECONDARY : UCOL_TERTIARY, &status);
  ucol_setAttribute(collator, UCOL_NUMERIC_COLLATION, readsNumbers ? UCOL_ON : UCOL_OFF, &status);
  return U_SUCCESS(status) ? collator : NULL;
}

/// -1, 0 or 1, for two texts in UTF-8.
static inline int icu_compare(const UCollator *collator, const void *left, int32_t leftCount,
                              const void *right, int32_t rightCount) {
  UErrorCode status = U_ZERO_ERROR;
  return ucol_strcollUTF8(collator, (const char *)left, leftCount, (const char *)right, rightCount,
                          &status);
}

/// Writes as much of a key as fits, and returns the length of the whole with its final zero.
static inline int32_t icu_sort_key(const UCollator *collator, const uint16_t *text, int32_t count,
                                   uint8_t *key, int32_t capacity) {
  return ucol_getSortKey(collator, (const UChar *)text, count, key, capacity);
}

static inline uint32_t icu_collator_version(const UCollator *collator) {
  UVersionInfo parts;
  ucol_getVersion(collator, parts);
  return (uint32_t)parts[0] << 24 | parts[1] << 16 | parts[2] << 8 | parts[3];
}

typedef enum __attribute__((enum_extensibility(closed))) {
  icu_form_c,
  icu_form_d,
  icu_form_kc
} icu_form;

// Each of the next three writes as much as fits, and returns the length of the whole.

static inline int32_t icu_normalize(icu_form form, const uint16_t *text, int32_t count,
                                    uint16_t *result, int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *normalizer = form == icu_form_c   ? unorm2_getNFCInstance(&status)
                                   : form == icu_form_d ? unorm2_getNFDInstance(&status)
                                                        : unorm2_getNFKCInstance(&status);
  return unorm2_normalize(normalizer, (const UChar *)text, count, (UChar *)result, capacity,
                          &status);
}

static inline int32_t icu_fold_case(const uint16_t *text, int32_t count, uint16_t *result,
                                    int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  return u_strFoldCase((UChar *)result, capacity, (const UChar *)text, count, U_FOLD_CASE_DEFAULT,
                       &status);
}

static inline int32_t icu_to_utf8(const uint16_t *text, int32_t count, uint8_t *result,
                                  int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t length = 0;
  u_strToUTF8WithSub((char *)result, capacity, &length, (const UChar *)text, count, 0xFFFD, NULL,
                     &status);
  return length;
}

static inline int32_t icu_property(uint32_t scalar, UProperty property) {
  return u_getIntPropertyValue((UChar32)scalar, property);
}
