// Rhino compiles this to classes: closures, prototypes, regular expressions, JSON and calls into Java.
function Random(seed) { this.state = seed; }
Random.prototype.next = function (bound) { return (this.state = this.state * 16807 % 2147483647) % bound; };
var random = new Random(7), size = Number(arguments[0]);

var syllables = ["ka", "lo", "mi", "nu", "pe", "ra", "so", "ti"], words = [];
for (var i = 0; i < 40 * size; i++) words.push(syllables[random.next(8)] + syllables[random.next(8)]);
var counts = {};
words.join(" ").replace(/\b(\w\w)(\w\w)\b/g, "$2$1").split(/\s+/).forEach(function (word) {
    counts[word] = (counts[word] || 0) + 1;
});
var ranked = Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : 1); });
print(JSON.stringify(ranked.slice(0, 5).map(function (word) { return {word: word, count: counts[word]}; })));

function queens(n, placed) {
    if (placed.length === n) return 1;
    var total = 0;
    for (var column = 0; column < n; column++)
        if (placed.every(function (other, row) {
            return other !== column && Math.abs(other - column) !== placed.length - row;
        })) total += queens(n, placed.concat(column));
    return total;
}
print("queens", queens(size < 10 ? 4 : 7, []));

function tree(depth) { return depth ? {left: tree(depth - 1), right: tree(depth - 1), key: random.next(1000)} : null; }
function sum(node) { return node ? node.key + sum(node.left) + sum(node.right) : 0; }
print("tree", sum(JSON.parse(JSON.stringify(tree(size < 10 ? 3 : 11)))));

var map = new java.util.TreeMap(new java.util.Comparator({compare: function (a, b) { return b.compareTo(a); }}));
words.forEach(function (word, index) { map.put(new java.lang.StringBuilder(word), index); });
print("java", map.size(), map.firstKey(), new java.math.BigInteger("3").pow(size).toString(36));
try { java.lang.Integer.parseInt("twelve"); } catch (error) { print(error.javaException); }
try { null.field; } catch (error) { print(error.name, error.lineNumber); }
print(eval("(function (x) { return (x / 3).toFixed(12); })")(size));
