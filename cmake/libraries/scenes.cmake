# Scenes.
find_package(nlohmann_json REQUIRED)
target_link_libraries(pinhole_private INTERFACE nlohmann_json::nlohmann_json)
