#include <coexkit/io/read.hpp>

#include "support/files.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

class Annotations : public testing::Test {
 protected:
  TextTable table(std::string_view text) { return io::read_table(cpu_, here_.write("table", text)).data; }
  Interactions interactions(std::string_view text) {
    return io::read_interactions(cpu_, here_.write("pairs", text)).data;
  }

  Context cpu_{{.device = Device::cpu}};
  Scratch here_;
};

TEST_F(Annotations, FencesAndMovedCommentsAreNoRows) {
  for (const char* text :
       {"```csv\narm,id\nA,p1\n```\n", "Arm,#Id\nIts arm,#Its id\nSTRING,#STRING\n1,#1\narm,id\nA,p1\n"}) {
    const TextTable found = table(text);
    EXPECT_THAT(found.columns, testing::ElementsAre("arm", "id")) << text;
    EXPECT_THAT(found.rows, testing::ElementsAre(testing::ElementsAre("A", "p1"))) << text;
  }
}

TEST_F(Annotations, NeitherAHeadingNorAGapIsAGene) {
  const Interactions found = interactions("regulator\ttarget\nA\tB\nB\tNA\nA\t-\nA\tnan\n");
  EXPECT_THAT(found.genes, testing::ElementsAre("A", "B", "nan"));
  EXPECT_EQ(found.pairs.size(), 2U);
}

TEST_F(Annotations, ATableReadsAlikeHoweverItWasSaved) {
  for (const char* text :
       {"id\tarm\n01\tNone\n02\tNA\n03\t-\n", "Cohort 2\r\n\r\nid;arm\r\n01; None \r\n02\r\n03;-;\r\n",
        ",arm\n01,None\n02,\n03,-\n", "#name\n\"id\" \"arm\"\n\"01\" \"None\"\n\"02\" NA\n\"03\" \"-\"\n"}) {
    const TextTable found = table(text);
    EXPECT_EQ(found.column("arm"), 1) << text;
    EXPECT_THAT(found.rows, ElementsAre(ElementsAre("01", "None"), ElementsAre("02", ""), ElementsAre("03", "-")))
        << text;
  }
  EXPECT_THAT(table("arm\tsex\ns1\ta\tF\ns2\tb\tM\n").columns, ElementsAre("", "arm", "sex"));
  EXPECT_THAT([&] { table("id,note,arm\n1,x,a\n2,y, z,b\n3,x,a\n"); }, refuses("line 3: there are 4 cells"));
}

TEST_F(Annotations, InteractionsNeedNoHeader) {
  for (const char* text :
       {"A\tB\nB\tC\n", "protein1 protein2 score\nA B 900\nB C 800\n", "#node1\tnode2\nA\tB\nB\tC\n",
        ",source,from,to\n0,x,A,B\n1,y,B,C\n", "Gene A\tGene B\n1\tA\tB\n2\tB\tC\n"}) {
    const Interactions found = interactions(text);
    EXPECT_THAT(found.genes, ElementsAre("A", "B", "C")) << text;
    EXPECT_THAT(found.pairs, ElementsAre(GenePair{0, 1}, GenePair{1, 2})) << text;
  }
  EXPECT_EQ(interactions("gene1\tgene2\ngene2\tgene3\n").pairs.size(), 2U);
  EXPECT_THAT([&] { interactions("1 2\n2 3 4\n3 4\n"); }, refuses("line 2: there are 3 cells"));
}

TEST_F(Annotations, ARowMayListSeveralNeighbours) {
  for (const char* text :
       {"A pp B C\nB pp C\nD\n", "A\tbinds to\tB\tC\nB\tblocks\tC\nD\n", "A B C\nB C\nD\n", "A,B,C\nB,C,\nD,,\n"}) {
    const Interactions found = interactions(text);
    EXPECT_THAT(found.genes, ElementsAre("A", "B", "C", "D")) << text;
    EXPECT_THAT(found.pairs, ElementsAre(GenePair{0, 1}, GenePair{0, 2}, GenePair{1, 2})) << text;
  }
  EXPECT_EQ(io::read_interactions(cpu_, here_.write("ids.adjlist", "1 2 3\n2\n3\n")).data.pairs.size(), 2U);
}

TEST_F(Annotations, StringLinksTakeScoresAndTheProteinTable) {
  const auto info = here_.write("info",
                                "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n"
                                "9606.ENSP1\tA\t10\tone\n9606.ENSP2\tB\t20\ttwo\n");
  const auto links = here_.write("links",
                                 "protein1 protein2 fusion combined_score\n9606.ENSP1 9606.ENSP2 0 700\n"
                                 "9606.ENSP2 9606.ENSP1 900 699\n9606.ENSP1 9606.ENSP3 0 800\n");
  EXPECT_THAT(io::read_interactions(cpu_, links).source.warnings, ElementsAre(testing::HasSubstr("--proteins")));
  const std::vector<Probe> proteins = io::read_probes(cpu_, info).data;
  const auto [found, source] = io::read_interactions(cpu_, links, {.min_score = 700, .proteins = proteins});
  EXPECT_THAT(found, FieldsAre(ElementsAre("A", "B"), ElementsAre(GenePair{0, 1})));
  EXPECT_THAT(source.warnings, ElementsAre(testing::HasSubstr("9606.ENSP3")));
}

TEST_F(Annotations, ProbesMayNameSeveralGenesOrNone) {
  const auto path =
      here_.write("chip", "Probe Set ID\tGene Title\tGene Symbol\np1\tone\tA\np2\ttwo\tB /// C\np3\t---\t---\n");
  EXPECT_THAT(io::read_probes(cpu_, path).data,
              ElementsAre(FieldsAre("p1", "A"), FieldsAre("p2", "B"), FieldsAre("p2", "C"), FieldsAre("p3", "")));
  EXPECT_THAT(io::read_probes(cpu_, here_.write("bare", "p1\tA\np2\tB\n")).data,
              testing::UnorderedElementsAre(FieldsAre("p1", "A"), FieldsAre("p2", "B")));
}

TEST_F(Annotations, GeneSetsComeFromGmtOrAColumn) {
  const auto gmt = here_.write("sets.gmt.gz", "one\t\tA\tB\t\t\ntwo\tabout it\tC\nempty\tnothing\none\t\tA\tB\n");
  EXPECT_THAT(io::read_gene_sets(cpu_, gmt).data,
              ElementsAre(FieldsAre("one", ElementsAre("A", "B")), FieldsAre("two", ElementsAre("C"))));
  const io::GeneGroups found =
      io::read_gene_groups(cpu_, here_.write("genes", "module,gene\n2,A\n0,B\n2,C\n"), "module").data;
  EXPECT_THAT(found.genes, ElementsAre("A", "B", "C"));
  EXPECT_THAT(found.groups, ElementsAre(FieldsAre("2", ElementsAre("A", "C"))));
}

TEST_F(Annotations, AMatrixServesAsAGeneList) {
  for (const char* text : {"miRNA\ts1\ts2\nA\t1\t2\nB\t3\t4\n", "s1\ts2\nA\t1\t2\nB\t3\t4\n", "A\t1\nB\t2\n"}) {
    EXPECT_THAT(io::read_gene_list(cpu_, here_.write("list", text)).data, ElementsAre("A", "B")) << text;
  }
}

}  // namespace
}  // namespace coexkit::test
