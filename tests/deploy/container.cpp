#include "deploy/container.hpp"

namespace tidemark::test {

nlohmann::json image_config() {
  return nlohmann::json::parse(read_file(build_path("image/config.json"))).at("OCIv1").at("config");
}

Arguments in_image(const Container& container) {
  const nlohmann::json image = image_config();
  const std::string user = std::to_string(std::stoi(image.at("User").get<std::string>()));
  Arguments command{"bwrap",
                    "--unshare-user",
                    "--unshare-pid",
                    "--uid",
                    user,
                    "--gid",
                    user,
                    "--cap-drop",
                    "ALL",
                    "--die-with-parent",
                    "--bind",
                    build_path("image/root"),
                    "/",
                    "--dev",
                    "/dev",
                    "--proc",
                    "/proc",
                    "--clearenv",
                    "--setenv",
                    "PATH",
                    "/usr/bin"};
  for (const Mount& mount : container.mounts)
    command = command + Arguments{mount.read_only ? "--ro-bind" : "--bind", mount.source, mount.target};
  for (const auto& [name, value] : container.environment)
    command = command + Arguments{"--setenv", name, value};
  return command + Arguments{"--remount-ro", "/", "--"} +
         (container.command.empty() ? image.at("Entrypoint").get<Arguments>() : container.command) +
         container.arguments;
}

Arguments on_free_ports(bool with_clients) {
  Arguments flags{"--web.listen-address=127.0.0.1:0"};
  if (with_clients) flags.emplace_back("--clients.listen-address=127.0.0.1:0");
  return flags;
}

}  // namespace tidemark::test
