import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Plays the first legal move. */
public class Bot {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            int legal = line.indexOf("\"legal\":[");
            if (line.contains("\"start\"")) {
                System.out.println("{\"ready\":true}");
            } else if (legal >= 0) {
                System.out.println(line.substring(legal + 9, line.indexOf('}', legal) + 1));
            }
        }
    }
}
