import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A JSON value: an object, a list, a string, a number, true, false or null. You need not change this file. */
public final class Json {
    // At most one of these is set. A literal is kept as it was written, so that no number loses a digit.
    private Map<String, Json> fields;
    private List<Json> items;
    private String string;
    private String literal;

    private Json() {}

    /** Reads a value, as in Json.parse("{\"row\":2,\"col\":3}"). */
    public static Json parse(String text) {
        Parser parser = new Parser(text);
        Json value = parser.value();
        parser.expect(parser.peek() == Parser.END);
        return value;
    }

    /** Returns a field of an object. */
    public Json get(String key) {
        if (!has(key)) {
            throw new IllegalArgumentException("There is no \"" + key + "\" among " + keys());
        }
        return fields.get(key);
    }

    /** Returns an item of a list. */
    public Json get(int index) {
        return need(items, "a list").get(index);
    }

    public boolean has(String key) {
        return need(fields, "an object").containsKey(key);
    }

    public Set<String> keys() {
        return Collections.unmodifiableSet(need(fields, "an object").keySet());
    }

    /** Returns the length of a list, or the number of an object's fields. */
    public int size() {
        return isObject() ? fields.size() : need(items, "a list").size();
    }

    public boolean isObject() {
        return fields != null;
    }

    public boolean isList() {
        return items != null;
    }

    public boolean isString() {
        return string != null;
    }

    public boolean isNumber() {
        return literal != null && !Character.isLetter(literal.charAt(0));
    }

    public boolean isNull() {
        return "null".equals(literal);
    }

    /** Returns a new list, which you may sort or change. */
    public List<Json> asList() {
        return new ArrayList<>(need(items, "a list"));
    }

    public String asString() {
        return need(string, "a string");
    }

    public boolean asBoolean() {
        return need(isNumber() || isNull() ? null : literal, "true or false").equals("true");
    }

    public int asInt() {
        return asBigDecimal().intValueExact();
    }

    public long asLong() {
        return asBigDecimal().longValueExact();
    }

    public double asDouble() {
        return asBigDecimal().doubleValue();
    }

    public BigDecimal asBigDecimal() {
        return new BigDecimal(need(isNumber() ? literal : null, "a number"));
    }

    Json without(Set<String> keys) {
        Json rest = new Json();
        rest.fields = new LinkedHashMap<>(need(fields, "an object"));
        rest.fields.keySet().removeAll(keys);
        return rest;
    }

    private <T> T need(T part, String kind) {
        if (part == null) {
            throw new IllegalStateException(this + " is not " + kind);
        }
        return part;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Json && parts().equals(((Json) other).parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<Object> parts() {
        return Arrays.asList(fields, items, string, literal);
    }

    /** Returns the value as one line of JSON. */
    @Override
    public String toString() {
        return write(new StringBuilder()).toString();
    }

    private StringBuilder write(StringBuilder out) {
        String comma = "";
        if (isObject()) {
            out.append('{');
            for (Map.Entry<String, Json> field : fields.entrySet()) {
                field.getValue().write(quote(field.getKey(), out.append(comma)).append(':'));
                comma = ",";
            }
            return out.append('}');
        }
        if (isList()) {
            out.append('[');
            for (Json item : items) {
                item.write(out.append(comma));
                comma = ",";
            }
            return out.append(']');
        }
        return isString() ? quote(string, out) : out.append(literal);
    }

    private static StringBuilder quote(String text, StringBuilder out) {
        out.append('"');
        for (char c : text.toCharArray()) {
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c < ' ' || Character.isSurrogate(c)) {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        return out.append('"');
    }

    private static final class Parser {
        static final int END = -1;

        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Json value() {
            Json value = new Json();
            if (take('{')) {
                value.fields = new LinkedHashMap<>();
                while (hasMore('}', value.fields.isEmpty())) {
                    String key = string();
                    expect(take(':'));
                    value.fields.put(key, value());
                }
            } else if (take('[')) {
                value.items = new ArrayList<>();
                while (hasMore(']', value.items.isEmpty())) {
                    value.items.add(value());
                }
            } else if (peek() == '"') {
                value.string = string();
            } else {
                value.literal = literal();
            }
            return value;
        }

        private boolean hasMore(char closer, boolean isFirst) {
            if (take(closer)) {
                return false;
            }
            expect(isFirst || take(','));
            return true;
        }

        private String literal() {
            for (String word : List.of("true", "false", "null")) {
                if (text.startsWith(word, at)) {
                    at += word.length();
                    return word;
                }
            }
            int start = at;
            while (at < text.length() && "+-.0123456789Ee".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            expect(at > start && Character.isDigit(text.charAt(at - 1)));
            return text.substring(start, at);
        }

        private String string() {
            expect(take('"'));
            StringBuilder out = new StringBuilder();
            for (char c = next(); c != '"'; c = next()) {
                out.append(c == '\\' ? escaped() : c);
            }
            return out.toString();
        }

        private char escaped() {
            char c = next();
            if (c == 'u') {
                return (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
            }
            int index = "\"\\/bfnrt".indexOf(c);
            expect(index >= 0);
            return "\"\\/\b\f\n\r\t".charAt(index);
        }

        private char next() {
            expect(at < text.length());
            return text.charAt(at++);
        }

        private boolean take(char c) {
            boolean isThere = peek() == c;
            at += isThere ? 1 : 0;
            return isThere;
        }

        int peek() {
            while (at < text.length() && text.charAt(at) <= ' ') {
                at++;
            }
            return at < text.length() ? text.charAt(at) : END;
        }

        void expect(boolean holds) {
            if (!holds) {
                throw new IllegalArgumentException("This is not JSON, at character " + at + ": " + text);
            }
        }
    }
}
