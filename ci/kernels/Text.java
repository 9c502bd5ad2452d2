import java.nio.charset.StandardCharsets;
import java.util.regex.*;

class Text {
    private static final String[] WORDS = "the quick brown fox jumps over a lazy dog at 10:45 on 2021-09-14 and mails fox@example.org".split(" ");

    static String prose(int words, int seed) {
        StringBuilder text = new StringBuilder();
        for (int number : Kernel.numbers(words, seed)) text.append(WORDS[number % WORDS.length]).append(' ');
        return text.toString();
    }

    public static long building(int round) {
        long total = 0;
        StringBuilder all = new StringBuilder();
        for (int i = 0; i < 25_000; i++) {
            String line = "item " + (i + round) + ": " + WORDS[i % WORDS.length];
            all.append(line).append('=').append(i * 7L).append('\n');
            total += line.hashCode();
            if (i % 64 == 0) total += String.format("%5d|%s|%x", i, line, i).length();
        }
        return total + all.reverse().toString().getBytes(StandardCharsets.UTF_8).length;
    }

    public static long searching(int round) {
        String text = prose(20_000, round);
        long total = text.toUpperCase().replace("FOX", "cat").lastIndexOf("cat");
        for (int at = text.indexOf("lazy"); at >= 0; at = text.indexOf("lazy", at + 1)) total += at;
        for (String word : text.split(" ")) {
            if (word.equals("dog") || word.startsWith("qu") || word.compareTo("m") > 0) total += word.substring(1).trim().length();
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isDigit(c)) total += c - '0';
        }
        return total;
    }

    public static long regex(int round) {
        String text = prose(5000, round);
        long total = text.replaceAll("\\s+o\\w*", "_").length();
        for (String pattern : new String[] {"(\\d{4})-(\\d\\d)-(\\d\\d)", "[a-z]+@[a-z]+\\.(org|com)", "\\b(?:qu|br)\\w+ \\w+"}) {
            for (Matcher matcher = Pattern.compile(pattern).matcher(text); matcher.find();) total += matcher.group().length();
        }
        return total;
    }
}
