import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Talks to the referee and finds the student's code. You need not change this file. */
public final class HarnessSupport {
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[\\[\\]{}]|[\\w.+-]+");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u....|.)");
    private static final PrintStream LOG = System.err;
    private static final Set<String> STAFF = new HashSet<>(List.of("Harness", "HarnessSupport"));
    private static final List<String> COMPILED = new ArrayList<>();
    private static String studentClass = "";
    // A full heap would leave no room to report that it is full.
    private static byte[] reserve = new byte[1 << 20];

    private HarnessSupport() {}

    /** Sets up one game. */
    public interface Start {
        Play start(Game game) throws Exception;
    }

    /** Returns the move for one turn. */
    public interface Play {
        Object play(Turn turn) throws Exception;
    }

    /** A search that may run for ever. */
    public interface Search {
        void run() throws Exception;
    }

    /** The rules and the seat, which hold for a whole game. */
    public static class Game {
        public final Map<?, ?> message, options;
        public final int rows, cols, connect, players, me, opponent, seed;
        public final boolean gravity, exact;
        public final double seconds;

        Game(Map<?, ?> message) {
            Map<?, ?> rules = (Map<?, ?>) message.get("rules");
            this.message = message;
            options = rules.containsKey("options") ? (Map<?, ?>) rules.get("options") : Map.of();
            rows = number(rules, "rows");
            cols = number(rules, "cols");
            connect = number(rules, "connect");
            gravity = Boolean.TRUE.equals(rules.get("gravity"));
            exact = Boolean.TRUE.equals(rules.get("exact"));
            players = Math.max(2, number(rules, "players"));
            me = number(message, "you");
            opponent = me % players + 1;
            seed = number(message, "seed");
            seconds = number(message, "time_ms") / 1e3;
        }
    }

    /** The position in which the student is to move. What does not fit these fields is only in message. */
    public static final class Turn extends Game {
        public final int[][] board = grid();
        public final List<int[]> legal = cells("legal");
        public final List<int[]> moves = cells("moves");
        private final long received;

        Turn(Map<?, ?> message, long received) {
            super(message);
            this.received = received;
        }

        private int[][] grid() {
            List<?> lines = list(message.get("board"));
            int[][] grid = new int[lines.size()][];
            for (int row = 0; row < grid.length; row++) {
                List<?> line = list(lines.get(row));
                grid[row] = new int[line.size()];
                for (int col = 0; col < line.size(); col++) {
                    grid[row][col] = line.get(col) instanceof Integer ? (Integer) line.get(col) : -1;
                }
            }
            return grid;
        }

        private List<int[]> cells(String key) {
            List<int[]> cells = new ArrayList<>();
            for (Object each : list(message.get(key))) {
                Map<?, ?> move = (Map<?, ?>) each;
                if (move.size() == 2 && move.get("row") instanceof Integer && move.get("col") instanceof Integer) {
                    cells.add(new int[] {number(move, "row"), number(move, "col")});
                }
            }
            return cells;
        }

        /** Returns the seconds that remain for this move. */
        public double timeLeft() {
            return seconds - (System.nanoTime() - received) / 1e9;
        }

        /** Returns the seconds until a loss on time, counting a clock or a bank. */
        public double totalTimeLeft() {
            return timeLeft() + Math.max(0, number(message, "time_left_ms") / 1e3 - seconds);
        }

        /** Runs search until it returns or the time is nearly up, and returns what best gives. */
        public Object bestSoFar(Search search, Callable<?> best) throws Exception {
            SearchThread thread = new SearchThread(search);
            thread.start();
            double spare = Math.min(0.03 + seconds / 10, 0.5);
            thread.join(Math.max(1, (long) ((timeLeft() - spare) * 1e3)));
            // The search may spoil its move while it is being unwound.
            Object move = best.call();
            thread.end();
            return move;
        }
    }

    private static final class SearchThread extends Thread {
        private final Search search;
        private volatile boolean late;

        SearchThread(Search search) {
            this.search = search;
            setDaemon(true);
            setUncaughtExceptionHandler((thread, error) -> {});
        }

        @Override
        public void run() {
            try {
                search.run();
            } catch (Throwable error) {
                if (!late) {
                    report(error);
                }
            }
        }

        void end() throws InterruptedException {
            late = true;
            for (int tries = 0; tries < 5 && isAlive(); tries++) {
                force("stop");
                interrupt();
                join(2);
            }
            // It catches everything, so it is frozen, at a moment when it is not printing.
            synchronized (LOG) {
                if (isAlive() && !force("suspend")) {
                    LOG.println("The search goes on: this Java stops it only in HarnessSupport.stopIfLate().");
                }
            }
        }

        /** Calls a method that Java 20 disabled and later versions lack. */
        private boolean force(String method) {
            try {
                Thread.class.getMethod(method).invoke(this);
                return true;
            } catch (ReflectiveOperationException disabled) {
                return false;
            }
        }
    }

    /** Ends a search whose time is up. For Java 20 or later, call it in a method that every search uses. */
    public static void stopIfLate() {
        Thread thread = Thread.currentThread();
        if (thread instanceof SearchThread && ((SearchThread) thread).late) {
            throw new Error("The time for this move is up.");
        }
    }

    /** Returns the student's class of this name, in whichever package it is. */
    public static Class<?> load(String name) {
        List<Class<?>> fits = compiledClasses();
        fits.removeIf(each -> !each.getSimpleName().equals(name));
        return only(fits, "is called " + name);
    }

    /** Returns the student's most derived class of this type, leaving out the samples named in skip. */
    public static <T> Class<? extends T> findClass(Class<T> base, String... skip) {
        // The types that the skeleton passes around are the staff's, so no error is blamed on them.
        STAFF.add(base.getName());
        for (Method method : base.getDeclaredMethods()) {
            Stream.of(method.getParameterTypes()).forEach(type -> STAFF.add(type.getName()));
        }
        List<Class<?>> fits = compiledClasses();
        fits.removeIf(each -> each == base || !base.isAssignableFrom(each));
        fits.removeIf(each -> Modifier.isAbstract(each.getModifiers()) || List.of(skip).contains(each.getSimpleName()));
        List<Class<?>> leaves = new ArrayList<>(fits);
        leaves.removeIf(each -> fits.stream().anyMatch(other -> other != each && each.isAssignableFrom(other)));
        return only(leaves, (base.isInterface() ? "implements " : "extends ") + base.getSimpleName()).asSubclass(base);
    }

    /** Makes a player with the constructor that takes these arguments, public or not. */
    public static <T> T make(Class<T> type, Object... arguments) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            try {
                constructor.setAccessible(true);
                return type.cast(constructor.newInstance(arguments));
            } catch (IllegalArgumentException otherParameters) {
                continue;
            }
        }
        throw reject("The class needs a constructor " + signature(type.getSimpleName(), arguments) + ".");
    }

    /** Calls the player's method that has this name and takes these arguments, public or not. */
    public static Object call(Object player, String name, Object... arguments) throws ReflectiveOperationException {
        for (Class<?> type = player.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                try {
                    if (method.getName().equals(name) && method.trySetAccessible()) {
                        return method.invoke(player, arguments);
                    }
                } catch (IllegalArgumentException otherParameters) {
                    continue;
                }
            }
        }
        throw reject("The class needs a method " + signature(name, arguments) + ".");
    }

    /** Answers the referee until it has no more to ask. */
    public static void run(Start start) {
        BufferedReader messages = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream answers = System.out;
        System.setIn(InputStream.nullInputStream());
        System.setOut(LOG);
        try {
            listCompiled();
            Play play = null;
            for (String line = messages.readLine(); line != null; line = messages.readLine()) {
                long received = System.nanoTime();
                Matcher tokens = TOKEN.matcher(line);
                tokens.find();
                Map<?, ?> message = (Map<?, ?>) parse(tokens);
                if (message.get("type").equals("start")) {
                    seedMathRandom(number(message, "seed"));
                    play = start.start(new Game(message));
                    answers.println(json(Map.of("ready", true)));
                } else if (message.get("type").equals("turn")) {
                    Turn turn = new Turn(message, received);
                    Map<Object, Object> reply = new LinkedHashMap<>(reply(play.play(turn), turn));
                    reply.put("ply", message.get("ply"));
                    answers.println(json(reply));
                }
                answers.flush();
            }
        } catch (Throwable error) {
            report(error);
        }
        System.exit(0);
    }

    private static Map<?, ?> reply(Object move, Turn turn) {
        boolean gravity = turn.gravity, hasCells = !turn.legal.isEmpty();
        if (move == null) {
            throw reject("The move was null. Return a move even when all moves lose.");
        } else if (move instanceof Map) {
            return (Map<?, ?>) move;
        } else if (hasCells && move instanceof int[] && ((int[]) move).length == 2) {
            return Map.of("row", ((int[]) move)[0], "col", ((int[]) move)[1]);
        } else if (gravity && move instanceof Number && ((Number) move).doubleValue() % 1 == 0) {
            return Map.of("col", ((Number) move).longValue());
        }
        String shown = move instanceof int[] ? Arrays.toString((int[]) move) : move.toString();
        if (!hasCells) {
            Object example = list(turn.message.get("legal")).get(0);
            throw reject("The move was " + shown + ". Return a Map such as " + example + ".");
        }
        throw reject("The move was " + shown + ". Return " + (gravity ? "a column or " : "") + "{row, col}, as int.");
    }

    /** Only Unsafe reaches this generator. From Java 24 it prints warnings, so the seed is not set. */
    private static void seedMathRandom(long seed) {
        try {
            if (Runtime.version().feature() < 24) {
                Math.random();
                Field generator = Class.forName("java.lang.Math$RandomNumberGeneratorHolder")
                        .getDeclaredField("randomNumberGenerator");
                Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                Object unsafe = instance.get(null);
                Object base = call(unsafe, "staticFieldBase", generator);
                Object offset = call(unsafe, "staticFieldOffset", generator);
                ((Random) call(unsafe, "getObject", base, offset)).setSeed(seed);
            }
        } catch (ReflectiveOperationException unavailable) {
            LOG.println("Math.random() cannot be seeded in this Java.");
        }
    }

    private static void listCompiled() throws Exception {
        Path root = Path.of(HarnessSupport.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.endsWith(".class"))
                    .sorted()
                    .forEach(file -> COMPILED.add(file.replaceAll("\\.class$", "").replaceAll("[/\\\\]", ".")));
        }
    }

    private static boolean isStudents(String className) {
        return COMPILED.contains(className) && !STAFF.contains(className.split("\\$")[0]);
    }

    private static List<Class<?>> compiledClasses() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : COMPILED) {
            try {
                // Not initialising them keeps the static code of unused classes from running.
                Class<?> type = Class.forName(name, false, HarnessSupport.class.getClassLoader());
                if (isStudents(name) && type.getCanonicalName() != null) {
                    classes.add(type);
                }
            } catch (ClassNotFoundException | LinkageError unusable) {
                continue;
            }
        }
        return classes;
    }

    private static Class<?> only(List<Class<?>> fits, String condition) {
        if (fits.isEmpty()) {
            throw reject("No class of yours " + condition + ". Write one, and check that it compiles.");
        } else if (fits.size() > 1) {
            String names = fits.stream().map(Class::getName).collect(Collectors.joining(", "));
            throw reject("More than one class " + condition + ": " + names + ". Keep only one.");
        }
        studentClass = fits.get(0).getSimpleName();
        return fits.get(0);
    }

    private static String signature(String name, Object[] arguments) {
        return Stream.of(arguments)
                .map(each -> each == null ? Object.class : each.getClass())
                .map(type -> MethodType.methodType(type).unwrap().returnType().getSimpleName())
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    /** Ends the bot with a trace that starts at the student's line, in nine lines or fewer. */
    private static void report(Throwable thrown) {
        reserve = null;
        Throwable error = thrown;
        while (error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError) {
            error = error.getCause();
        }
        List<StackTraceElement> stack = List.of(error.getStackTrace());
        List<StackTraceElement> own = new ArrayList<>(stack);
        own.removeIf(frame -> !isStudents(frame.getClassName()));
        if (own.isEmpty()) {
            stack.stream().filter(frame -> "Harness.java".equals(frame.getFileName())).forEach(own::add);
        }
        List<String> lines = error.toString().lines().limit(3).collect(Collectors.toList());
        if (!own.isEmpty()) {
            lines.set(0, own.get(0).getFileName() + ":" + own.get(0).getLineNumber() + ": " + lines.get(0));
            if (stack.get(0) != own.get(0) && !"HarnessSupport.java".equals(stack.get(0).getFileName())) {
                lines.add("  raised at " + place(stack.get(0)));
            }
        }
        if (error.getCause() != null) {
            lines.add("  caused by " + error.getCause().toString().split("\n")[0]);
        }
        // Leaving out repeats keeps a deep recursion short.
        own.stream().skip(1).map(frame -> "  called from " + place(frame)).distinct().forEach(lines::add);
        throw fail(lines.stream().limit(9).collect(Collectors.joining("\n")));
    }

    private static String place(StackTraceElement frame) {
        return frame.getFileName() + ":" + frame.getLineNumber() + ", in " + frame.getMethodName();
    }

    private static Error reject(String problem) {
        return fail(studentClass.isEmpty() ? problem : studentClass + ": " + problem);
    }

    private static Error fail(String report) {
        LOG.println("\n" + report);
        Runtime.getRuntime().halt(1);
        return new AssertionError();
    }

    private static int number(Map<?, ?> object, String key) {
        return object.get(key) instanceof Integer ? (Integer) object.get(key) : 0;
    }

    private static List<?> list(Object value) {
        return value instanceof List ? (List<?>) value : List.of();
    }

    /** Reads the JSON value that starts at the current token. */
    private static Object parse(Matcher tokens) {
        String token = tokens.group();
        switch (token.charAt(0)) {
            case '{':
                Map<Object, Object> object = new LinkedHashMap<>();
                while (tokens.find() && !tokens.group().equals("}")) {
                    Object key = parse(tokens);
                    tokens.find();
                    object.put(key, parse(tokens));
                }
                return object;
            case '[':
                List<Object> list = new ArrayList<>();
                while (tokens.find() && !tokens.group().equals("]")) {
                    list.add(parse(tokens));
                }
                return list;
            case '"':
                String text = token.substring(1, token.length() - 1);
                return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
            case 'n':
                return null;
            case 't':
            case 'f':
                return Boolean.valueOf(token);
            default:
                double value = Double.parseDouble(token);
                return value == (int) value ? (Object) (int) value : (Object) value;
        }
    }

    private static String unescape(String code) {
        if (code.length() > 1) {
            return Character.toString(Integer.parseInt(code.substring(1), 16));
        }
        return Character.toString("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(code)));
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner fields = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((key, each) -> fields.add(json(key.toString()) + ":" + json(each)));
            return fields.toString();
        } else if (value instanceof List) {
            return ((List<?>) value).stream().map(HarnessSupport::json).collect(Collectors.joining(",", "[", "]"));
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        for (char each : value.toString().toCharArray()) {
            boolean plain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
            text.append(plain ? String.valueOf(each) : String.format("\\u%04x", (int) each));
        }
        return text.append('"').toString();
    }
}
