#include <md4c-html.h>
#include <re2/re2.h>

#include "views/embedded.hpp"
#include "views/html.hpp"
#include "views/page.hpp"

namespace tidemark::views {

Page runbook_page(const Status& status, const std::string& name) {
  const auto file = embedded_file(name + ".md");
  if (!file)
    return {false, whole_page(status, "Tidemark", "", markup("<p>There is no runbook {}.</p>", name))};
  std::string markdown(*file);
  // The rest of the manual is not in the binary.
  RE2::GlobalReplace(&markdown, R"(\[((?:`[^`]*`|[^`\[\]])*)\]\(\.\./([^)#]*)[^)]*\))", R"(\1 (`docs/\2`))");
  RE2::GlobalReplace(&markdown, R"(\]\((\w+)\.md[^)]*\))", R"(](?runbook=\1))");
  Markup article;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* html) {
    static_cast<std::string*>(html)->append(text, size);
  };
  md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &article.html,
          MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  return {true, whole_page(status, name + " - Tidemark", "", markup("<article>{}</article>", article))};
}

}  // namespace tidemark::views
