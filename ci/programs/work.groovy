// Groovy compiles this to classes: dynamic dispatch, closures, traits, builders and compile-time transformations.
import groovy.json.JsonOutput
import groovy.json.JsonSlurperClassic
import groovy.transform.*
import groovy.xml.MarkupBuilder

int size = args[0] as int

trait Priced { BigDecimal withTax() { price * 1.2 } }
@Canonical class Item implements Priced { String name; BigDecimal price; int shelf }
def items = (1..20 * size).collect { new Item("item$it", it * 37 % 1000 / 8, it % 7) }
def shelves = items.groupBy { it.shelf }.collectEntries { shelf, held -> ["shelf$shelf".toString(), held*.withTax().sum()] }
println new JsonSlurperClassic().parseText(JsonOutput.toJson(shelves)).sort()

def page = new StringWriter()
new MarkupBuilder(page).stock { items.sort { -it.price }.take(3).each { found -> item(price: found.price, found.name) } }
println page

@CompileStatic long collatz(long n) { long steps = 0; for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n >> 1; steps }
println((1..5 * size).max { collatz(it) })

def fibonacci
fibonacci = { n -> n < 2 ? n as BigInteger : fibonacci(n - 1) + fibonacci(n - 2) }.memoize()
println fibonacci(40)

class Echo { def methodMissing(String name, arguments) { "$name${arguments.toList()}" } }
String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
println new Echo().anything(1, 'two').toString().shout()
println new GroovyShell().evaluate("[3, 1, 2].sort().inject(1) { a, b -> a * b + $size }")
try { assert items.size() == -1 + 1 } catch (AssertionError error) { println error.getClass().name }
