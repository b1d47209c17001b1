#include "commands.hpp"
#include "common/output_file.hpp"
#include "plot.hpp"
#include "text.hpp"

namespace ldpc::app {
namespace {

struct PlotSettings {
  std::vector<std::string> files;
  std::string output = "-";
  std::string title;
};

void run_plot(const PlotSettings& settings) {
  const ImageFormat format = image_format(settings.output);
  std::vector<Curve> curves;
  for (const std::string& file : settings.files) {
    if (is_same_file(file, settings.output)) throw InputError("the plot would replace " + file);
    curves.push_back(parse_curve(read_text(file), file));
  }
  // Files of one name in different folders need their paths.
  const std::vector<Curve> named = curves;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (std::ranges::count(named, named[i].label, &Curve::label) > 1) {
      curves[i].label = settings.files[i];
    }
  }
  OutputFile output(settings.output);
  output.write(draw_curves(curves, settings.title, format));
  output.commit();
}

}  // namespace

void define_plot(Command command) {
  auto& settings = command.state<PlotSettings>();
  command.arguments("CSV", settings.files, "Results of ldpc_sim, or published curves").required();
  command
      .option("-o,--output,--plot", settings.output,
              "A .svg or .png file (default: SVG on standard output)")
      .value_name("FILE");
  command.option("--title", settings.title, "Text above the plot");
  command.on_run([&settings] { run_plot(settings); });
}

}  // namespace ldpc::app
