#pragma once

#include <any>
#include <map>
#include <optional>
#include <string_view>
#include <typeindex>
#include <vector>

#include "scene/object_type.hpp"

namespace taut {

// Holds one value of each type, so that a feature can keep state in a class that does not know the
// feature. A copy copies the values.
class FeatureValues {
 public:
  // The default value, until it has been edited.
  template <typename T>
  [[nodiscard]] const T& get() const {
    static const T initial{};
    const auto found = values_.find(typeid(T));
    return found == values_.end() ? initial : std::any_cast<const T&>(found->second);
  }

  template <typename T>
  T& edit() {
    std::any& value = values_[typeid(T)];
    return value.has_value() ? std::any_cast<T&>(value) : value.emplace<T>();
  }

 private:
  std::map<std::type_index, std::any> values_;
};

// What a feature adds to scene files.
struct SceneHooks {
  // A member of a saved run's "state".
  struct SavedMember {
    std::string_view key;
    void (*read)(const Value&, FeatureValues&) = nullptr;  // given null if the file lacks it
    Value (*write)(const FeatureValues&) = nullptr;        // null leaves it out
  };

  std::vector<const ObjectType*> types;
  std::vector<Setting> view_settings;
  std::optional<SavedMember> saved;
};

const std::vector<SceneHooks>& scene_hooks();

}  // namespace taut
