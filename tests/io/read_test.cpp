#include <coexkit/io/read.hpp>
#include <coexkit/io/write.hpp>

#include "io/text_file.hpp"
#include "support/files.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"

namespace coexkit::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Read : public testing::Test {
 protected:
  Expression matrix(std::string_view bytes, const io::ReadOptions& options = {}) {
    return io::read_expression(context_, scratch_.write("in.tsv", bytes), options).data;
  }
  auto reading(std::string_view bytes) {
    return [=, this] { matrix(bytes); };
  }
  std::vector<std::string> list(std::string_view bytes) {
    return io::read_gene_list(context_, scratch_.write("list.txt", bytes)).data;
  }

  Context context_;
  Scratch scratch_;
};

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST_F(Read, EverydayFormsGiveTheCleanResult) {
  const std::vector<std::pair<std::string_view, std::string>> forms{
      {"clean", "gene\ta\tb\nX\t1.5\t-2\nY\t1200\t0.25\n"},
      {"no last newline", "gene,a,b\nX,1.5,-2\nY,1200,0.25"},
      {"Windows", "\xEF\xBB\xBFgene,a,b\r\nX,1.5,-2\r\nY,1200,0.25\r\n"},
      {"old Mac", "gene,a,b\rX,1.5,-2\rY,1200,0.25\r"},
      {"UTF-16", as_utf16("gene\ta\tb\r\nX\t1.5\t-2\r\nY\t1200\t0.25\r\n")},
      {"decimal commas", "gene;a;b\nX;1,5;-2\nY;1.200;0,25\n"},
      {"quoted decimal commas", "gene,a,b\nX,\"1,5\",-2\nY,1200,\"0,25\"\n"},
      {"all quoted", "\"\",\"a\",\"b\"\n\"X\",\"1.5\",\"-2\"\n\"Y\",\"1,200\",\"0.25\"\n"},
      {"quoted comments",
       "\"#Gene\",\"A\",\"B\"\n\"#STRING\",\"NUMBER\",\"NUMBER\"\ngene,a,b\nX,1.5,-2\nY,1200,0.25\n"},
      {"lists of exons", "gene,Chr,a,b\nX,1;1,1.5,-2\nY,2;2;2,1200,0.25\n"},
      {"write.table", "\"a\" \"b\"\n\"X\" 1.5 -2\n\"Y\" 1200 0.25\n"},
      {"short header", "a\tb\nX\t1.5\t-2\nY\t1.2e3\t.25\n"},
      {"aligned", "gene    a     b\nX     1.5    -2\nY    1200  0.25\n"},
      {"typed", "gene, a, b\nX, +1.5, \u22122\nY , 1 200, 0.25 \n"},
      {"trailing delimiters", "gene,a,b,\nX,1.5,-2,\nY,1200,0.25,\n"},
      {"title and blank rows", "My study,,\n,,\ngene,a,b\nX,1.5,-2\n\nY,1200,0.25\n,,\n"},
      {"comments", "# made by \"me\ngene\ta\tb\nX\t1.5\t-2\n# checked\nY\t1200\t0.25\n"},
      {"commented header", "# gene\ta\tb\nX\t1.5\t-2\nY\t1200\t0.25\n"},
      {"row numbers", ",symbol,a,b\n1,X,1.5,-2\n2,Y,1200,0.25\n"},
      {"names last", "a,b,gene\n1.5,-2,X\n1200,0.25,Y\n"},
      {"spare columns", ",gene,a,,b,Remarks\n,X,1.5,,-2,checked\n,Y,1200,,0.25,\n"},
      {"annotation", "Geneid,Chr,Length,a,b\nX,1,800,1.5,-2\nY,X,900,1200,0.25\n"},
      {"sums", "gene,a,b,Total\nX,1.5,-2,-0.5\nY,1200,0.25,1200.25\nTotal,1201.5,-1.75,\n"},
      {"line break in a cell", "\"gene\nname\",a,b\nX,1.5,-2\nY,1200,0.25\n"},
  };
  for (const auto& [name, bytes] : forms) {
    SCOPED_TRACE(name);
    const Expression found = matrix(bytes);
    ASSERT_THAT(found.genes, ElementsAre("X", "Y"));
    ASSERT_THAT(found.samples, ElementsAre("a", "b"));
    EXPECT_TRUE(is_near(found.values, matrix_of({{1.5, -2}, {1200, 0.25}}).view(), 0));
  }
}

TEST_F(Read, NamesFromWindowsBecomeUtf8) {
  EXPECT_THAT(matrix("gene,caf\xE9\xA0,\u00B5g\nX,1,2\n").samples, ElementsAre("caf\u00E9", "\u00B5g"));
}

TEST_F(Read, MissingValuesHaveManySpellings) {
  const Expression found = matrix("gene,a,b,c,d,e,f,g\nNA,NA,NaN,#N/A,null,.,1,\n");
  EXPECT_THAT(found.genes, ElementsAre("NA"));
  EXPECT_EQ(std::ranges::count_if(found.values.values(), [](double value) { return std::isnan(value); }), 6);
}

TEST_F(Read, CountsOfEveryLength) {
  const Expression read =
      matrix("gene,a,b,c,d,e,f,g,h,i,j\nX,0,007,1e3,-4,1234567,12345678,123456789012,98,654321,9\n");
  EXPECT_THAT(read.values.values(), ElementsAre(0, 7, 1000, -4, 1234567, 12345678, 123456789012, 98, 654321, 9));
  EXPECT_THAT([&] { matrix("gene,a,b,c\nX,12:,100000,100000\nY,1,2,3\n"); }, refuses("'12:'"));
}

TEST_F(Read, DecimalsOfEveryLengthAreCorrectlyRounded) {
  std::string header = "gene";
  std::string row = "X";
  std::vector<double> wanted;
  for (Index k = 0; k < 3000; ++k) {
    const double value = std::sin(k) * std::pow(10, k % 9);
    const std::string cell = fmt::format("{:.{}f}", value, k / 9 % 10);
    header += fmt::format("\ts{}", k);
    row += '\t' + cell;
    wanted.push_back(std::stod(cell));
  }
  EXPECT_THAT(matrix(header + '\n' + row).values.values(), testing::ElementsAreArray(wanted));
}

TEST_F(Read, AFileOfManyPiecesArrivesWhole) {
  const Workers workers(3);
  for (const std::size_t size : {(1U << 19) - 1, 1U << 19, (1U << 19) + 1, 9'000'001U}) {
    std::string text(size, '\n');
    for (std::size_t k = 0; k < size; k += 7) text[k] = static_cast<char>('a' + k % 23);
    EXPECT_TRUE(io::read_bytes(scratch_.write("long", text), Index{1} << 30, workers).text == text) << size;
  }
}

TEST_F(Read, PointsMayGroupThousands) {
  constexpr std::string_view kGrouped = "gene\ta\tb\nX\t96\t0\nY\t1.216\t12\n";
  EXPECT_THAT([&] { matrix(kGrouped); }, refuses("line 3: '1.216' may be a fraction"));
  EXPECT_EQ(matrix(kGrouped, {io::DecimalMark::comma}).values(1, 0), 1216);
  EXPECT_EQ(matrix("gene\ta\tb\nX\t96.000\t0\nY\t1.216\t12.500\n").values(1, 0), 1.216);
  EXPECT_EQ(matrix("gene\ta\tb\nX\t96\t0\nY\t1.216\t12.5\n").values(1, 0), 1.216);
}

TEST_F(Read, AnAmbiguousNumberNeedsTheDecimalMark) {
  constexpr std::string_view kText = "gene\ta\tb\nX\t1,234\t5\n";
  EXPECT_THAT(reading(kText), refuses("line 2: '1,234' may be a fraction"));
  EXPECT_EQ(matrix(kText, {io::DecimalMark::point}).values(0, 0), 1234);
  EXPECT_EQ(matrix(kText, {io::DecimalMark::comma}).values(0, 0), 1.234);
}

TEST_F(Read, FaultsAreNamedWithTheirLine) {
  EXPECT_THAT(reading("gene\ta\tb\nX\t1\t2\n\nY\t3\n"), refuses("in.tsv, line 4: the row of 'Y' has 2 cells"));
  EXPECT_THAT(reading("gene\ta\tb\nX\t1\t2\nZ\t1\t2\nY\t3\t4\t5\n"), refuses("line 4: the row of 'Y' has 4 cells"));
  EXPECT_THAT(reading("a\tb\n1\t2\n"), refuses("'a', holds numbers"));
  EXPECT_THAT(reading("gene\ta\tb\nX\t1\t2x\n"), refuses("line 2: '2x' in column 'b' is not a number"));
  EXPECT_THAT(reading("gene\ta\ta\nX\t1\t2\n"), refuses("sample 'a' names columns 2 and 3"));
  EXPECT_THAT(reading("gene\t\tb\nX\t1\t2\n"), refuses("column 2 has no sample name"));
  EXPECT_THAT(reading("gene\ta\tb\n\t1\t2\n"), refuses("line 2: the row has no name"));
  EXPECT_THAT(reading("X\t1\t2\nY\t3\t4\n"), refuses("not a header"));
  EXPECT_THAT(reading("gene\ta\tb\n\"X\t1\t2\n"), refuses("line 2: a quote"));
  EXPECT_THAT(reading("gene\ta\tb\n"), refuses("no gene below"));
  EXPECT_THAT(reading("\n# nothing\n"), refuses("is empty"));
  EXPECT_THAT(reading("\177ELF\0\0"sv), refuses("is not text"));
}

TEST_F(Read, AMessageCutsALongCellBetweenCharacters) {
  const std::string start(39, 'x');
  EXPECT_THAT(reading("gene,a,b\nX,1,2\nY,1," + start + "\u00E9\n"), refuses(start + "...' in column 'b'"));
}

TEST_F(Read, GzipGivesTheSameChecksumAndMustBeWhole) {
  std::string text = "gene\ta\tb\n";
  for (int k = 0; k < 5000; ++k) text += "g" + std::to_string(k) + "\t1.000000000000\t2.000000000000\n";
  const auto packed = scratch_.write("in.tsv.gz", text);
  const auto [expression, source] = io::read_expression(context_, packed);
  EXPECT_EQ(expression.genes.back(), "g4999");
  EXPECT_EQ(source.checksum, io::read_expression(context_, scratch_.write("in.tsv", text)).source.checksum);

  Context small({.memory = 50'000});
  EXPECT_THAT([&] { (void)io::read_expression(small, packed); }, refuses<OutOfMemory>("--memory"));
  std::filesystem::resize_file(packed, std::filesystem::file_size(packed) - 4);
  EXPECT_THAT([&] { (void)io::read_expression(context_, packed); }, refuses("incomplete gzip"));
  EXPECT_THAT([&] { (void)io::read_expression(context_, scratch_ / "absent"); }, refuses("No such file"));
}

TEST_F(Read, RowsLeftOutAsCommentsAreReported) {
  const auto loaded = io::read_expression(context_, scratch_.write("in.tsv", "gene,a,b\nX,1,2\n#N/A,3,4\nY,5,6\n"));
  EXPECT_THAT(loaded.source.warnings, ElementsAre(HasSubstr("line 3")));
}

TEST_F(Read, GeneLists) {
  for (const std::string_view text : {"TP53\nMYCN\n", "Gene symbol\r\n TP53 \r\n\r\nMYCN", "TP53, MYCN\n",
                                      ",x\n1,TP53\n2,MYCN\n", "gene,score\nTP53,1\nMYCN,2\n"}) {
    EXPECT_THAT(list(text), ElementsAre("TP53", "MYCN")) << text;
  }
  EXPECT_THAT(list("ID1\ngene7\n"), ElementsAre("ID1", "gene7"));
}

TEST_F(Read, EdgeLists) {
  const auto path = scratch_.write("edges.csv", "Edges\nweight,Target,Source\n1,B,A\n1,A,B\n2,C,B\n1,D,D\n");
  const auto [network, genes] = io::read_edge_list(context_, path).data;
  EXPECT_THAT(genes, ElementsAre("A", "B", "C", "D"));
  EXPECT_THAT(network.degrees(), ElementsAre(1, 2, 1, 0));
  EXPECT_THAT([&] { (void)io::read_edge_list(context_, scratch_.write("matrix", "gene,a,b,c\nX,1,2,3\n")); },
              refuses("give its --scale"));
}

TEST_F(Read, WhatIsWrittenReadsBackAndRunsNoFormula) {
  const std::vector<std::string> genes{"=1+1",         "'=x", "-a",         "@b",    "tab\there",
                                       R"(5" "disk")", "#1",  "two\nlines", "'plain"};
  const std::vector<std::string> samples{"+s", "caf\u00E9"};
  const Matrix<double> values = normal_matrix(9, 2, 1);
  io::write_matrix(context_, scratch_ / "out.tsv", values.view(), genes, samples);
  EXPECT_THAT(text_of(scratch_ / "out.tsv"), testing::StartsWith("gene\t'+s\tcaf\u00E9\n'=1+1\t"));

  const Expression found = io::read_expression(context_, scratch_ / "out.tsv").data;
  EXPECT_EQ(found.genes, genes);
  EXPECT_EQ(found.samples, samples);
  EXPECT_TRUE(is_near(found.values, values.view(), 0));
}

}  // namespace
}  // namespace coexkit::test
