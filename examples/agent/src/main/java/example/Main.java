package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.errors.AnthropicIoException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the settings, and starts the database tool and the agent. */
@Command(name = "agent", showEndOfOptionsDelimiterInUsageHelp = true, sortOptions = false)
public final class Main implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "QUESTION", description = "What to find out.")
  private String question;

  @Parameters(
      index = "1..*",
      paramLabel = "MCP_OPTION",
      description = "For sqlguard mcp, after --. Try -- --demo.")
  private List<String> mcpOptions = new ArrayList<>();

  @Option(
      names = "--api-key",
      defaultValue = "${env:ANTHROPIC_API_KEY}",
      description = "Default: ANTHROPIC_API_KEY.")
  private String key;

  @Option(
      names = "--model",
      defaultValue = "${env:ANTHROPIC_MODEL:-claude-sonnet-5-5}",
      description = "Default: ANTHROPIC_MODEL, or claude-sonnet-5-5.")
  private String model;

  @Option(
      names = "--base-url",
      defaultValue = "${env:ANTHROPIC_BASE_URL:-https://api.anthropic.com}",
      description = "Default: ANTHROPIC_BASE_URL, or Anthropic's API.")
  private String url;

  @Option(names = "--max-turns", description = "The most calls to the model. Default: 10.")
  private int turns = 10;

  @Option(
      names = "--sqlguard",
      defaultValue = "${env:SQLGUARD_COMMAND:-../../sqlguard}",
      split = " +",
      description = "Default: SQLGUARD_COMMAND, or ../../sqlguard.")
  private List<String> command;

  @Option(names = "--help", usageHelp = true, description = "Show this.")
  boolean help;

  private final Screen screen;

  private Main(Screen screen) {
    this.screen = screen;
  }

  public static void main(String[] args) {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    System.exit(run(new Screen(in, out, new PrintWriter(System.err, true, UTF_8)), args));
  }

  static int run(Screen screen, String... args) {
    return new CommandLine(new Main(screen)).setExpandAtFiles(false).execute(args);
  }

  @Override
  public Integer call() {
    if (key == null || key.isBlank()) {
      return fail(2, "no API key: set ANTHROPIC_API_KEY, or pass --api-key");
    }
    if (question.isBlank() || turns < 1) {
      return fail(2, turns < 1 ? "--max-turns must be at least 1" : "the question is empty");
    }
    // The guard judges each statement against the user's own words, not the model's account.
    List<String> server = new ArrayList<>(command);
    server.addAll(List.of("mcp", "--task=" + question));
    server.addAll(mcpOptions);

    AnthropicClient api = AnthropicOkHttpClient.builder().apiKey(key.strip()).baseUrl(url).build();
    try (Tools tools = new Tools(server, screen)) {
      new Agent(api, model, turns, tools, screen).answer(question);
      return 0;
    } catch (AnthropicIoException e) {
      return fail(1, "cannot reach " + url + ": " + e.getCause());
    } catch (RuntimeException e) {
      return fail(1, e.getMessage());
    } finally {
      api.close();
    }
  }

  private int fail(int status, String why) {
    screen.log("agent: " + why);
    return status;
  }
}
