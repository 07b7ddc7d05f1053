#include "sartor/body/joint_names.hpp"

#include <cctype>

namespace sartor {
namespace {

constexpr std::pair<Word, std::string_view> vocabulary[] = {
    {Word::hip, " hip hips pelvis "},
    {Word::spine, " spine chest abdomen torso waist lowerback upperback thorax "},
    {Word::neck, " neck lowerneck upperneck "},
    {Word::head, " head "},
    {Word::jaw, " jaw "},
    {Word::eye, " eye "},
    {Word::thigh, " thigh upleg upperleg femur "},
    {Word::leg, " leg "},
    {Word::shin, " shin calf knee lowleg lowerleg tibia "},
    {Word::foot, " foot ankle "},
    {Word::toe, " toe toes ball "},
    {Word::collar, " collar clavicle "},
    {Word::shoulder, " shoulder shldr "},
    {Word::arm, " arm uparm upperarm humerus "},
    {Word::forearm, " forearm lowarm lowerarm elbow radius "},
    {Word::hand, " hand wrist "},
    {Word::thumb, " thumb "},
    {Word::index, " index "},
    {Word::middle, " middle mid "},
    {Word::ring, " ring "},
    {Word::little, " little pinky "},
};
constexpr std::string_view helper_words =
    " twist roll ik fk mch org vis tweak pole target ctrl end site nub leaf tip top metacarpal carpal palm share ";

bool lists(std::string_view list, const std::string& word) { return list.find(' ' + word + ' ') != list.npos; }

Word look_up(const std::string& text) {
  for (const auto& [word, spellings] : vocabulary) {
    if (lists(spellings, text)) return word;
  }
  return Word::none;
}

// "rig:LHipJoint_02" gives l, hip, joint, 02.
std::vector<std::string> split_words(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  const auto at = [&](std::size_t k) { return static_cast<unsigned char>(k < name.size() ? name[k] : ' '); };
  std::vector<std::string> words;
  for (std::size_t k = 0; k < name.size(); ++k) {
    const unsigned char before = at(k - 1), now = at(k), after = at(k + 1);
    if (!std::isalnum(now)) continue;
    const bool capital = std::isupper(now) && (std::islower(before) || std::islower(after));
    if (!std::isalnum(before) || capital || !std::isdigit(now) != !std::isdigit(before)) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(now));
  }
  return words;
}

}  // namespace

JointName read_joint_name(std::string_view name) {
  JointName read;
  std::string before;
  for (std::string text : split_words(name)) {
    // The side may run into the word: "lfemur", "leftarm".
    for (const std::string_view side : {"left", "right", "l", "r"}) {
      if (!text.starts_with(side) || (text != side && look_up(text.substr(side.size())) == Word::none)) continue;
      read.side = side[0] == 'l' ? Side::left : Side::right;
      text.erase(0, side.size());
    }
    if (text.empty()) continue;
    // Later words are the more particular: "HandIndex" is a finger. VRM's "thumbMetacarpal" is a bone proper.
    Word word = look_up(before + text);
    if (word == Word::none) word = look_up(text);
    if (before == "finger" && text[0] >= '0' && text[0] <= '4' && read.word == Word::none) {
      word = static_cast<Word>(static_cast<int>(Word::thumb) + text[0] - '0');  // Biped counts from the thumb.
    }
    if (word != Word::none) read.word = word;
    if (lists(helper_words, text) && !(read.word == Word::thumb && text == "metacarpal")) read.helper = true;
    before = text;
  }
  return read;
}

}  // namespace sartor
