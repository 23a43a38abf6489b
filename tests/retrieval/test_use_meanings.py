"""Which occurrences of a word are resolved, possible, or not uses. Each line's comment gives the answer."""

import re

import pytest

from palace.operations.code.uses import list_uses
from palace.project import Project
from support.repo import Repo

FILES = {
    "go/go.mod": "module example.com/shop\n",
    "go/shop.go": """package shop
type Flusher interface {
	Flush() error
}
type Disk struct {
	Size int
}
type Screen struct {
	Size int
}
type Disks []*Disk
type Rack struct{ *Disk }
func (d *Disk) Flush() error { return nil } // Flusher.Flush
func (s *Screen) Flush() {}
type Store interface {
	Open()
	Shut()
}
type Part struct{}
type Whole struct{ Part }
func (p Part) Open() {} // Store.Open
func (w Whole) Shut() {}
func with(wrap func() error) *Disk { return nil }
func run(d *Disk, all Disks, named map[string]*Disk, r Rack, any interface{}) {
	d.Flush() // Flusher.Flush
	_ = all[0].Size // Disk.Size
	_ = named["a"].Size // Disk.Size
	_ = r.Disk.Size // Disk.Size
	_ = any.(*Disk).Size // Disk.Size
	_ = with(nil).Size // Disk.Size
	held := any.(*Screen)
	_ = held.Size
	_ = []*Disk{
		{Size: 1}, // Disk.Size
	}
}
""",
    "java/shop/Box.java": """package shop;
public class Box {
    public enum State {
        OPEN
    }
    boolean trim;
    String trim(String text) {
        return text;
    }
    void use(State state, Object any) {
        this.trim = true;
        trim("a"); // Box.trim:7
        "a".trim();
        ((Box) any).trim("b"); // Box.trim:7
        switch (state) {
            case OPEN: break; // State.OPEN
        }
    }
}
""",
    "ts/client.ts": """export interface Retry {
  limit: number
}
export interface Page {
  limit: number
}
export enum Level {
  Loud = 1,
}
export type Options = {
  retry?: number | Retry
  hooks?: Hook[]
}
export type Hook = (router: Router) => void
export class Router {
  match(path: string) {}
}
export type Client = {
  <T>(url: string, options?: Options): T
}
export function each(visit: (router: Router) => void) {}
export function use(client: Client, routers: Router[], text: string, either: string | Router, retry: Retry) {
  client<string>('/', {
    retry: { limit: 2 }, // Retry.limit
    hooks: [(router) => router.match('/')], // Router.match
  })
  const typed: Retry = { limit: 1 } // Retry.limit
  const cast = { limit: 1 } as Retry // Retry.limit
  const loose = { limit: 1 } // Retry.limit?
  const { limit } = retry // Retry.limit
  each((router) => router.match('/')) // Router.match
  routers.forEach((router) => router.match('/')) // Router.match
  either.match('/') // Router.match
  const last = [...routers].pop()
  last.match('/') // Router.match?
  text.match(/a/)
  return Level.Loud // Level.Loud
}
export function make(): Retry {
  return { limit: 3 } // Retry.limit
}
export function either(value: Page | Retry) {
  return value.limit // Retry.limit?
}
let later: Retry
declare const ambient: number
later = make() // later
export const sum = ambient + 1 // ambient
const shared = make()
export const limit = shared.limit // Retry.limit
export const twice = limit * 2
export function count(limit: number) {}
""",
    "ts/kinds.ts": "export declare const kinds: { word: string }\n",
    "ts/words.ts": "export function word() {}\n",
    "ts/all.ts": "export * from './kinds'\nexport * from './words'\n",
    "ts/main.ts": "import * as all from './all'\nall.word() // word\n",
    "py/app.py": """class Base:
    def __init__(self, title):
        self.title = title
    def start(self): pass  # App.start?
class App(Base):
    def start(self): pass  # Base.start
def run(base: Base, app: App):
    base.start()  # Base.start App.start?
    app.start()  # Base.start App.start
    Base(title="a")  # Base.title?
try:
    import codec  # codec?
except ImportError:
    codec = None
if codec:  # codec?
    WIDTH = 1
print(WIDTH)  # WIDTH
""",
}
NAMES = sorted({name for text in FILES.values() for name in re.findall(r"(?:// |# )([\w.:]+)", text)})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("meanings"))
    for path, text in FILES.items():
        repo.write(path, text)
    with Project(repo.root) as opened:
        yield opened


@pytest.mark.parametrize("name", NAMES)
def test_each_line_has_the_meaning_in_its_comment(project, name):
    expected = {
        (path, number): not marked[1]
        for path, text in FILES.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (marked := re.search(rf"(?://|#).* {re.escape(name)}(\??)", line))
    }
    found = list_uses(project, name.partition(":")[0])
    assert {(use.path, use.line): use.resolved for use in found.uses} == expected
