// A label on the web often names a superset of what it says: `iso-8859-1` is windows-1252, and `Shift_JIS` is
// Microsoft's code page 932, which keeps `\` where the standard one has `¥`. So a label is never given to
// iconv. The table below has the Encoding Standard's labels, each with the name of iconv's closest converter.
#include "wire/charset.h"

#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>

enum { REPAIRED_AT_ONCE = 64 << 10 };

// It decides what becomes of a sequence that the converter refuses.
typedef enum {
    FORM_SINGLE_BYTE,
    FORM_DOUBLE_BYTE, // ASCII, and pairs that begin with a byte above it
    FORM_UTF_16,
    FORM_UTF_32,
} Form;

typedef struct {
    const char *converter;
    Form form;
    const char *labels;               // between spaces
    const char *big_endian_converter; // for a label that leaves the byte order to the mark
} Charset;

// Only glibc has the variant with the vendors' characters, such as `①`.
#ifdef __GLIBC__
#define EUC_JP "EUC-JP-MS"
#else
#define EUC_JP "EUC-JP"
#endif

static const Charset charsets[] = {
    {"CP1252", FORM_SINGLE_BYTE,
     "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 iso88591 "
     "iso_8859-1 "
     "iso_8859-1:1987 l1 latin1 us-ascii windows-1252 x-cp1252"},
    {"ISO-8859-2", FORM_SINGLE_BYTE,
     "csisolatin2 iso-8859-2 iso-ir-101 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 l2 latin2"},
    {"ISO-8859-3", FORM_SINGLE_BYTE,
     "csisolatin3 iso-8859-3 iso-ir-109 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 l3 latin3"},
    {"ISO-8859-4", FORM_SINGLE_BYTE,
     "csisolatin4 iso-8859-4 iso-ir-110 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 l4 latin4"},
    {"ISO-8859-5", FORM_SINGLE_BYTE,
     "csisolatincyrillic cyrillic iso-8859-5 iso-ir-144 iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988"},
    {"ISO-8859-6", FORM_SINGLE_BYTE,
     "arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6 iso-8859-6-e iso-8859-6-i "
     "iso-ir-127 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987"},
    {"ISO-8859-7", FORM_SINGLE_BYTE,
     "csisolatingreek ecma-118 elot_928 greek greek8 iso-8859-7 iso-ir-126 iso8859-7 iso88597 iso_8859-7 "
     "iso_8859-7:1987 sun_eu_greek"},
    {"ISO-8859-8", FORM_SINGLE_BYTE,
     "csiso88598e csiso88598i csisolatinhebrew hebrew iso-8859-8 iso-8859-8-e iso-8859-8-i iso-ir-138 "
     "iso8859-8 "
     "iso88598 iso_8859-8 iso_8859-8:1988 logical visual"},
    {"ISO-8859-10", FORM_SINGLE_BYTE, "csisolatin6 iso-8859-10 iso-ir-157 iso8859-10 iso885910 l6 latin6"},
    {"ISO-8859-13", FORM_SINGLE_BYTE, "iso-8859-13 iso8859-13 iso885913"},
    {"ISO-8859-14", FORM_SINGLE_BYTE, "iso-8859-14 iso8859-14 iso885914"},
    {"ISO-8859-15", FORM_SINGLE_BYTE, "csisolatin9 iso-8859-15 iso8859-15 iso885915 iso_8859-15 l9"},
    {"ISO-8859-16", FORM_SINGLE_BYTE, "iso-8859-16"},
    {"CP866", FORM_SINGLE_BYTE, "866 cp866 csibm866 ibm866"},
    {"CP874", FORM_SINGLE_BYTE, "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620 windows-874"},
    {"CP1250", FORM_SINGLE_BYTE, "cp1250 windows-1250 x-cp1250"},
    {"CP1251", FORM_SINGLE_BYTE, "cp1251 windows-1251 x-cp1251"},
    {"CP1253", FORM_SINGLE_BYTE, "cp1253 windows-1253 x-cp1253"},
    {"CP1254", FORM_SINGLE_BYTE,
     "cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 l5 latin5 "
     "windows-1254 x-cp1254"},
    {"CP1255", FORM_SINGLE_BYTE, "cp1255 windows-1255 x-cp1255"},
    {"CP1256", FORM_SINGLE_BYTE, "cp1256 windows-1256 x-cp1256"},
    {"CP1257", FORM_SINGLE_BYTE, "cp1257 windows-1257 x-cp1257"},
    {"CP1258", FORM_SINGLE_BYTE, "cp1258 windows-1258 x-cp1258"},
    {"KOI8-R", FORM_SINGLE_BYTE, "cskoi8r koi koi8 koi8-r koi8_r"},
    {"KOI8-U", FORM_SINGLE_BYTE, "koi8-ru koi8-u"},
    {"MACINTOSH", FORM_SINGLE_BYTE, "csmacintosh mac macintosh x-mac-roman"},
    {"MACCYRILLIC", FORM_SINGLE_BYTE, "x-mac-cyrillic x-mac-ukrainian"},
    {"GB18030", FORM_DOUBLE_BYTE,
     "chinese csgb2312 csiso58gb231280 gb18030 gb2312 gb_2312 gb_2312-80 gbk iso-ir-58 x-gbk"},
    {"BIG5-HKSCS", FORM_DOUBLE_BYTE, "big5 big5-hkscs cn-big5 csbig5 x-x-big5"},
    {EUC_JP, FORM_DOUBLE_BYTE, "cseucpkdfmtjapanese euc-jp x-euc-jp"},
    {"ISO-2022-JP", FORM_DOUBLE_BYTE, "csiso2022jp iso-2022-jp"},
    {"CP932", FORM_DOUBLE_BYTE, "csshiftjis ms932 ms_kanji shift-jis shift_jis sjis windows-31j x-sjis"},
    {"CP949", FORM_DOUBLE_BYTE,
     "cseuckr csksc56011987 euc-kr iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
     "windows-949"},
    {"UTF-16BE", FORM_UTF_16, "unicodefffe utf-16be"},
    {"UTF-16LE", FORM_UTF_16, "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16 utf-16le",
     "UTF-16BE"},

    // The web has none of these, but APIs send them, and each has only one meaning.
    {"UTF-32BE", FORM_UTF_32, "utf-32be"},
    {"UTF-32LE", FORM_UTF_32, "utf-32 utf-32le", "UTF-32BE"},
    {"CP437", FORM_SINGLE_BYTE, "cp437 ibm437"},
    {"CP850", FORM_SINGLE_BYTE, "cp850 ibm850"},
    {"CP932", FORM_DOUBLE_BYTE, "cp932"},
    {"GB18030", FORM_DOUBLE_BYTE, "cp936"},
    {"CP949", FORM_DOUBLE_BYTE, "cp949"},
    {"CP950", FORM_DOUBLE_BYTE, "cp950"},
};

// NULL for UTF-8.
static const Charset *find_charset(Text label) {
    label = text_trim(label);
    if (label.length == 0 || text_equals_ignoring_case(label, TEXT("utf-8")))
        return NULL;
    for (size_t index = 0; index < COUNT_OF(charsets); index++) {
        Text known;
        for (Text rest = text_of(charsets[index].labels); text_split(&rest, ' ', &known);)
            if (text_equals_ignoring_case(known, label))
                return &charsets[index];
    }
    return NULL;
}

bool charset_is_known(Text label) {
    return text_equals_ignoring_case(label, TEXT("utf-8")) ||
           text_equals_ignoring_case(label, TEXT("utf8")) || find_charset(label);
}

static const char *converter_for(const Charset *charset, Text bytes) {
    Text mark = charset->form == FORM_UTF_32 ? TEXT("\0\0\xFE\xFF") : TEXT("\xFE\xFF");
    if (charset->big_endian_converter && text_starts_with(bytes, mark))
        return charset->big_endian_converter;
    return charset->converter;
}

static bool may_go_on(const Deadline *deadline, Buffer *out) {
    if (deadline_check(deadline) != STOP_NONE)
        out->failed = true;
    return !out->failed;
}

// Adds what stands for the sequence at the start of `rest`, which iconv refused. Returns its length.
static size_t replace_refused(const Charset *charset, Text rest, Buffer *out) {
    enum { EURO = 0x20AC };
    unsigned char first = (unsigned char)rest.bytes[0];
    uint32_t character = UTF8_REPLACEMENT;
    size_t length = 1;
    switch (charset->form) {
    case FORM_SINGLE_BYTE:
        // On the web, the gaps that Windows left in this range are the control characters of Latin-1.
        if (first >= 0x80 && first <= 0x9F)
            character = first;
        break;
    case FORM_DOUBLE_BYTE:
        // An ASCII byte is never lost with the bad one before it, since it may be a quote.
        if (first == 0x80 && strcmp(charset->converter, "GB18030") == 0)
            character = EURO;
        else if (first > 0x80 && first < 0xFF && rest.length > 1 && (unsigned char)rest.bytes[1] >= 0x80)
            length = 2;
        break;
    case FORM_UTF_16:
        length = 2;
        break;
    case FORM_UTF_32:
        length = 4;
        break;
    }
    buffer_add_character(out, character);
    return length;
}

static void convert(iconv_t converter, const Charset *charset, Text rest, const Deadline *deadline,
                    Buffer *out) {
    bool flushed = false;
    bool was_refused = false;
    while (!flushed && may_go_on(deadline, out)) {
        char chunk[4096];
        char *next = chunk;
        size_t room = sizeof chunk;
        // A last call with no input gives up what the converter has held back.
        flushed = rest.length == 0;
        size_t length_before = rest.length;
        size_t result = iconv(converter, flushed ? NULL : (char **)&rest.bytes, &rest.length, &next, &room);
        int problem = result == (size_t)-1 ? errno : 0;

        // iconv should stop before a sequence that it refuses, but glibc's CP949 stops after `A2 E8`. So
        // bytes are dropped only when a call refuses them at once. If that call gets on, they were dropped
        // already.
        bool is_stuck = problem == EILSEQ && rest.length == length_before && !flushed;
        if (was_refused && !is_stuck)
            buffer_add_character(out, UTF8_REPLACEMENT);
        was_refused = problem == EILSEQ && !is_stuck;
        buffer_add_repaired(out, (Text){chunk, sizeof chunk - room});

        if (is_stuck) {
            rest = text_slice(rest, replace_refused(charset, rest, out), rest.length);
        } else if (problem == EINVAL) {
            // The input ends inside a character.
            buffer_add_character(out, UTF8_REPLACEMENT);
            rest.length = 0;
        }
    }
}

// False if this system's iconv lacks the converter.
static bool decode(const Charset *charset, Text bytes, const Deadline *deadline, Buffer *out) {
    iconv_t converter = iconv_open("UTF-8", converter_for(charset, bytes));
    if ((intptr_t)converter == -1) {
        if (errno == ENOMEM)
            out->failed = true;
        return false;
    }
    convert(converter, charset, bytes, deadline, out);
    iconv_close(converter);
    return true;
}

// A piece ends before a byte that continues no character, or after more of those than any character has.
static Text take_characters(Text *rest) {
    size_t end = REPAIRED_AT_ONCE;
    while (end < rest->length && end < REPAIRED_AT_ONCE + UTF8_MAX_BYTES && (rest->bytes[end] & 0xC0) == 0x80)
        end++;
    Text piece = text_slice(*rest, 0, end);
    *rest = text_slice(*rest, piece.length, rest->length);
    return piece;
}

// False if the bytes need no repair.
static bool repair(Text bytes, const Deadline *deadline, Buffer *out) {
    bool is_valid = true;
    for (Text rest = bytes; is_valid && rest.length && may_go_on(deadline, out);) {
        Text piece = take_characters(&rest);
        is_valid = utf8_valid_length(piece) == piece.length;
    }
    if (is_valid)
        return false;

    while (bytes.length && may_go_on(deadline, out))
        buffer_add_repaired(out, take_characters(&bytes));
    return true;
}

bool charset_decode(Text label, Text bytes, const Deadline *deadline, Buffer *decoded, Text *text) {
    const Charset *charset = find_charset(label);
    bool converted = charset && decode(charset, bytes, deadline, decoded);
    if (converted || repair(bytes, deadline, decoded))
        bytes = buffer_text(decoded);
    *text = utf8_without_byte_order_mark(bytes);
    return !decoded->failed;
}
