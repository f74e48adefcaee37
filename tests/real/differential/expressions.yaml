# CEL expressions, one to a line, as rules on `value`. cel.py asks both servers about each.
schema:
  type: object
  properties:
    name: {type: string, maxLength: 20}
    word: {type: string, maxLength: 10}
    blank: {type: string, maxLength: 10}
    absent: {type: string, maxLength: 10}
    nothing: {type: string, maxLength: 10, nullable: true}
    colour: {type: string, enum: [red, yellow]}
    count: {type: integer}
    zero: {type: integer}
    largest: {type: integer}
    ratio: {type: number}
    whole: {type: number}
    "on": {type: boolean}
    port: {x-kubernetes-int-or-string: true, maxLength: 10}
    share: {x-kubernetes-int-or-string: true, maxLength: 10}
    data: {type: string, format: byte, maxLength: 20}
    day: {type: string, format: date}
    moment: {type: string, format: date-time}
    span: {type: string, format: duration}
    days: {type: string, format: duration}
    namespace: {type: string, maxLength: 10}
    x-y.z/w: {type: integer}
    a__b: {type: integer}
    numbers: &numbers {type: array, maxItems: 5, items: {type: integer}}
    none: *numbers
    reals: {type: array, maxItems: 5, items: {type: number}}
    names: {type: array, maxItems: 5, items: {type: string, maxLength: 10}}
    set: &set {<<: *numbers, x-kubernetes-list-type: set}
    otherSet: *set
    labels: {type: object, maxProperties: 5, additionalProperties: {type: string, maxLength: 10}}
    free: {x-kubernetes-preserve-unknown-fields: true}
    inner:
      type: object
      properties: {depth: {type: integer}, absent: {type: integer}}
    template:
      type: object
      x-kubernetes-embedded-resource: true
      x-kubernetes-preserve-unknown-fields: true
    groups:
      type: array
      maxItems: 3
      items:
        type: array
        maxItems: 4
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items:
          type: object
          required: [name]
          properties: {name: {type: string, maxLength: 10}, port: {type: integer}}
value:
  name: web-server.example
  word: añb€😀
  blank: ""
  nothing: null
  colour: red
  count: 7
  zero: 0
  largest: 9223372036854775807
  ratio: 0.25
  whole: 3
  "on": true
  port: 80
  share: 25%
  data: aGVsbG8=
  day: "2024-02-29"
  moment: "2024-03-10T23:30:15.250+02:00"
  span: 1h30m
  days: 2 days
  namespace: team
  x-y.z/w: 1
  a__b: 2
  numbers: [3, 1, 2, 1]
  none: []
  reals: [1, 2.5]
  names: [a, bb, ccc]
  set: [1, 2, 3]
  otherSet: [3, 1, 2]
  labels: {app: web, tier: front, a.b/c: d}
  free: {any: thing}
  inner: {depth: 2}
  template: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {}}
  groups:
    - [{name: http, port: 80}, {name: dns}]
    - [{name: dns}, {name: http, port: 80}]
    - [{name: http, port: 81}, {name: ssh}]

"true": |
  # Literals and arithmetic
  1 + 2 * 3 == 7 && (1 + 2) * 3 == 9
  10 - 3 - 2 == 5 && 100 / 10 / 5 == 2
  -self.count / 2 == -3 && -self.count % 2 == -1
  0x1F == 31 && 0xffu == 255u && 010 == 10
  -9223372036854775808 < -self.largest
  18446744073709551615u > 1u
  7u / 2u == 3u && 7u % 2u == 1u && 7u - 2u == 5u && 7u * 2u == 14u
  1e3 == 1000.0 && .5 == 0.5 && 2.5E-1 == self.ratio
  self.whole / 2.0 == 1.5 && -self.ratio == -0.25
  1.0 / 0.0 > 1e308
  --self.count == 7 && !!self.on
  "a\tb" == 'a\011b' && '\x41\u00e9\U0001F600' == "Aé😀"
  r'a\n' == 'a\\n' && R"\d" == '\\d'
  '''a'b''' == "a'b" && """a"b""" == 'a"b'
  b'\xff\377' == b"\xFF\xff" && size(b'é') == 2
  true // a comment
  [1, 2,] == [1, 2] && {'a': 1,} == {'a': 1}
  .self.count == 7
  # Comparison
  self.count < 7.5 && self.count > 6u && 2.0 <= 2 && 1u >= -1
  dyn(1) == 1.0 && dyn(1u) == 1 && dyn(2.5) != 2
  dyn('a') != 1 && dyn(null) != false
  'a' < 'b' && 'a' < 'ab' && 'Z' < 'a' && 'z' < 'é'
  b'a' <= b'a' && false < true
  [1, 2] != [2, 1] && [[1], [2]] == [[1], [2]]
  {'a': 1, 'b': 2} == {'b': 2, 'a': 1} && {1: 2} != {1: 3}
  double('NaN') != double('NaN')
  # Logic, which can do without an error
  self.absent == 'a' || true
  !(self.absent == 'a' && false)
  true || 1 / self.zero == 0
  self.on ? true : 1 / self.zero == 0
  (self.count > 9 ? 'a' : self.count > 5 ? 'b' : 'c') == 'b'
  false && false || true
  # Fields
  has(self.name) && !has(self.absent)
  has(self.inner.depth) && !has(self.inner.absent)
  has(self.labels.app) && !has(self.labels.other)
  self.labels.app == 'web' && self.labels['a.b/c'] == 'd'
  self.x__dash__y__dot__z__slash__w == 1 && self.a__underscores__b == 2
  self.__namespace__ == 'team'
  self.namespace == 'team'
  self.template.kind == 'Pod' && self.template.metadata.name == 'p'
  !has(self.template.metadata.generateName)
  self.groups[0][0].name == 'http' && self.numbers[size(self.numbers) - 1] == 1
  self.inner == self.inner && self.inner != null
  self.colour in ['red', 'blue']
  self.port == 80 && self.share == '25%' && self.port != '80'
  type(self.port) == int && type(self.share) == string
  type(self.port) == string ? self.port.endsWith('%') : self.port < 100
  self.port + 1 == 81 && self.share + '!' == '25%!'
  type(self.whole) == double && type(self.count) == int
  !has(self.nothing)
  has(dyn(self).free) && !has(dyn(self.template).spec) && dyn(self.inner).depth == 2
  self.data == b'hello' && string(self.data) == 'hello'
  # Lists and maps
  size(self.numbers) == 4 && self.labels.size() == 3 && size([]) == 0 && size({}) == 0
  2 in self.numbers && !(5 in self.numbers)
  'app' in self.labels && !('web' in self.labels)
  dyn(2.0) in self.numbers
  self.numbers + [9] == [3, 1, 2, 1, 9]
  self.none == [] && [] + [1] == [1]
  {1: 'a', 2: 'b'}[2] == 'b' && {true: 1}[true] == 1
  self.set == self.otherSet && self.set == [2, 3, 1]
  [2, 3, 1] != self.set
  size(self.set + [3, 4]) == 4
  self.groups[0] == self.groups[1] && self.groups[0] != self.groups[2]
  (self.groups[0] + self.groups[2]).map(g, g.name) == ['http', 'dns', 'ssh']
  (self.groups[0] + self.groups[2])[0].port == 81
  self.groups[0][1] in self.groups[1]
  # Macros
  self.numbers.all(n, n > 0) && self.none.all(n, false)
  self.numbers.exists(n, n == 2) && !self.none.exists(n, true)
  self.numbers.exists_one(n, n == 2) && !self.numbers.exists_one(n, n == 1)
  self.numbers.map(n, n * 2) == [6, 2, 4, 2]
  self.numbers.map(n, n > 1, -n) == [-3, -2]
  self.numbers.filter(n, n != 1) == [3, 2]
  self.labels.all(k, self.labels[k] != '')
  self.labels.filter(k, k.startsWith('t')) == ['tier']
  self.numbers.exists(n, 1 / (n - 3) == -1)
  !self.numbers.all(n, 1 / (n - 3) == 5)
  self.names.all(a, self.names.exists_one(b, a == b))
  self.numbers.all(n, self.names.all(n, n != ''))
  self.groups.all(g, g.all(p, !has(p.port) || p.port > 0))
  self.names.all(i, n, size(n) == i + 1)
  self.labels.exists(k, v, k == 'app' && v == 'web')
  self.numbers.existsOne(i, n, i == n) || self.numbers.exists_one(i, n, i > n)
  self.names.transformList(i, n, i) == [0, 1, 2]
  self.names.transformList(i, n, i > 0, n) == ['bb', 'ccc']
  self.labels.transformMap(k, v, size(v)) == {'app': 3, 'tier': 5, 'a.b/c': 1}
  self.names.transformMap(i, n, i == 1, n) == {1: 'bb'}
  self.labels.transformMapEntry(k, v, {v: k})['web'] == 'app'
  # Conversions
  int('42') == 42 && int('-7') == -7 && int('+7') == 7 && int(3.9) == 3 && int(-3.9) == -3
  int(5u) == 5 && uint(self.count) == 7u && uint('3') == 3u && uint(2.5) == 2u
  double(self.count) == 7.0 && double('1.5e2') == 150.0 && double(3u) == 3.0
  bool('true') && bool('1') && !bool('F') && bool(true)
  string(self.count) == '7' && string(7u) == '7' && string(self.on) == 'true'
  string(self.ratio) == '0.25' && string(self.whole) == '3' && string(-0.1) == '-0.1'
  string(1000000.0) == '1e+06' && string(123456.0) == '123456'
  string(0.00001) == '1e-05' && string(1.0 / 3.0) == '0.3333333333333333'
  bytes('é') == b'\xc3\xa9' && b'a' + b'b' == b'ab'
  type([]) == list && type({}) == map && type(null) == null_type && type(int) == type
  type(1u) == uint && type(b'') == bytes && type(true) == bool
  type(self.span) == google.protobuf.Duration && type(self.day) == google.protobuf.Timestamp
  # Strings
  size(self.word) == 5 && self.blank.size() == 0
  self.name.startsWith('web') && self.name.endsWith('example') && self.name.startsWith('')
  self.name.contains('r.e') && self.name.contains('') && !self.blank.contains('a')
  self.word.charAt(3) == '€' && self.word.charAt(5) == ''
  self.word.indexOf('€') == 3 && self.word.indexOf('z') == -1 && self.word.indexOf('') == 0
  'banana'.indexOf('an', 2) == 3 && 'banana'.indexOf('a', 9) == -1
  'banana'.lastIndexOf('an') == 3 && 'banana'.lastIndexOf('an', 2) == 1
  self.word.lastIndexOf('') == 5 && self.blank.lastIndexOf('a') == -1
  'AbÉ'.lowerAscii() == 'abÉ' && 'aBé'.upperAscii() == 'ABé'
  'a-b-c'.replace('-', '+') == 'a+b+c' && 'a-b-c'.replace('-', '', 1) == 'ab-c'
  'é€'.replace('', '.') == '.é.€.' && 'aa'.replace('a', 'b', 0) == 'aa'
  'aaa'.replace('aa', 'b', -1) == 'ba'
  'a,b,,c,'.split(',') == ['a', 'b', '', 'c', '']
  'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'a,b'.split(',', 0) == []
  self.word.split('') == ['a', 'ñ', 'b', '€', '😀'] && 'abc'.split('', 2) == ['a', 'bc']
  self.blank.split(',') == [''] && self.blank.split('') == []
  self.word.substring(3) == '€😀' && self.word.substring(1, 3) == 'ñb'
  self.word.substring(5) == '' && self.word.substring(2, 2) == ''
  ' \t a b\n\u00a0'.trim() == 'a b' && '  '.trim() == ''
  self.names.join() == 'abbccc' && self.names.join(', ') == 'a, bb, ccc'
  strings.quote('a"b\n') == '"a\\"b\\n"'
  self.name + '/' + self.word == 'web-server.example/añb€😀'
  '%s has %d'.format([self.colour, self.count]) == 'red has 7'
  '%.2f %f %%'.format([self.ratio, 1.5]) == '0.25 1.500000 %'
  '%.1f'.format([-1234567.25]) == '-1,234,567.2'
  '%x %X %o %b %b'.format([255, 'é', 8, 5, true]) == 'ff C3A9 10 101 1'
  '%s %s'.format([self.names, {'b': 1.5, 'a': 2.0}]) == '["a", "bb", "ccc"] {"a":2.000000, "b":1.500000}'
  '%s %s %s %s'.format([self.span, null, self.ratio, type(1)]) == '5400s null 0.25 int'
  # Regular expressions
  self.name.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
  self.name.matches('server') && !self.name.matches('^server') && matches(self.name, 'b-s')
  self.word.matches('^.{5}$') && self.word.matches(r'\p{Sc}')
  !'a\n'.matches('^a$') && 'a\nb'.matches('(?m)^b$') && 'AB'.matches('(?i)ab')
  self.name.matches(r'^[\w-.]+$')
  self.name.matches('^' + self.labels['app'])
  self.name.find('[a-z]+') == 'web' && self.name.find('[0-9]') == ''
  self.name.findAll('[a-z]+') == ['web', 'server', 'example']
  self.name.findAll('e.', 2) == ['eb', 'er'] && self.name.findAll('z') == []
  'baaé'.findAll('a*') == ['', 'aa', '']
  # Functions on lists and sets
  self.set.isSorted() && !self.numbers.isSorted() && self.names.isSorted() && self.none.isSorted()
  self.numbers.sum() == 7 && self.reals.sum() == 3.5 && self.none.sum() == 0
  [duration('1s'), duration('2s')].sum() == duration('3s')
  self.numbers.min() == 1 && self.numbers.max() == 3 && self.names.max() == 'ccc'
  self.numbers.indexOf(1) == 1 && self.numbers.lastIndexOf(1) == 3 && self.names.indexOf('z') == -1
  sets.contains(self.numbers, [1, 3]) && !sets.contains(self.numbers, [4]) && sets.contains([1], [])
  sets.equivalent(self.numbers, self.set) && !sets.equivalent([1], [1, 2])
  sets.intersects(self.names, ['z', 'a']) && !sets.intersects(self.none, [1])
  # Optionals
  self.?absent.orValue('x') == 'x' && self.?colour.orValue('x') == 'red'
  self.?inner.depth.hasValue() && !self.?inner.?absent.hasValue()
  self.?inner.absent == optional.none() && self.?count == optional.of(7)
  self.labels[?'app'].value() == 'web' && !self.labels[?'no'].hasValue()
  self.numbers[?0] == optional.of(3) && !self.numbers[?9].hasValue()
  self.?labels['app'].value() == 'web'
  self.?absent.or(self.?colour).value() == 'red'
  self.?count.orValue(1 / self.zero) == 7
  self.?count.optMap(n, n + 1) == optional.of(8) && !self.?absent.optMap(s, 1).hasValue()
  self.?inner.optFlatMap(i, i.?depth).value() == 2
  !optional.ofNonZeroValue(self.blank).hasValue() && optional.ofNonZeroValue([0]).hasValue()
  [?self.?absent, ?self.?colour, 'z'] == ['red', 'z']
  {?'a': self.?absent, ?'b': self.?colour} == {'b': 'red'}
  self.numbers.first().value() == 3 && self.names.last().value() == 'ccc' && !self.none.last().hasValue()
  optional.unwrap([optional.of(1), optional.none()]) == [1]
  has(self.?inner.depth) && !has(self.?inner.absent)
  # Times
  self.span == duration('90m') && self.days == duration('48h')
  duration('1.5s') == duration('1500ms') && duration('-1h1m') < duration('0')
  duration('1µs') == duration('1000ns') && duration('.5h') == duration('30m')
  self.span + duration('30m') == duration('2h') && self.span - self.span == duration('0s')
  self.span.getHours() == 1 && self.span.getMinutes() == 90 && self.span.getSeconds() == 5400
  self.span.getMilliseconds() == 5400000
  string(self.span) == '5400s' && string(duration('1ms')) == '0.001s'
  self.day == timestamp('2024-02-29T00:00:00Z') && self.day < self.moment
  self.moment == timestamp('2024-03-10T21:30:15.25Z')
  self.moment - self.day == duration('261h30m15.25s')
  self.day + duration('24h') == timestamp('2024-03-01T00:00:00Z')
  duration('1s') + self.day > self.day && self.day - duration('1ns') < self.day
  self.moment.getFullYear() == 2024 && self.moment.getMonth() == 2 && self.moment.getDate() == 10
  self.moment.getDayOfMonth() == 9 && self.moment.getDayOfYear() == 69 && self.moment.getDayOfWeek() == 0
  self.moment.getHours() == 21 && self.moment.getMinutes() == 30
  self.moment.getSeconds() == 15 && self.moment.getMilliseconds() == 250
  self.moment.getHours('+05:30') == 3 && self.moment.getDate('+05:30') == 11
  self.moment.getHours('-08:00') == 13 && self.moment.getHours('UTC') == 21
  string(self.moment) == '2024-03-10T23:30:15.25+02:00' && string(self.day) == '2024-02-29T00:00:00Z'
  int(self.day) == 1709164800 && timestamp(1709164800) == self.day
  # Quantities
  quantity('1Gi') == quantity('1024Mi') && quantity('1k') == quantity('1e3')
  quantity('500m').isLessThan(quantity('1')) && quantity('1Mi').isGreaterThan(quantity('1M'))
  quantity('2').compareTo(quantity('2000m')) == 0 && quantity('1').compareTo(quantity('2')) == -1
  quantity('100m').add(quantity('200m')) == quantity('300m')
  quantity('1k').add(5).sub(quantity('4')).sub(1).asInteger() == 1000
  quantity('1Ti').sub(quantity('1')).isLessThan(quantity('1Ti'))
  sign(quantity('-1m')) == -1 && sign(quantity('0')) == 0
  quantity('1.5k').isInteger() && quantity('2Gi').isInteger() && !quantity('1.5').isInteger()
  !quantity('1000m').isInteger() && !quantity('1.5Gi').isInteger() && !quantity('100E').isInteger()
  quantity('250m').asApproximateFloat() == 0.25
  isQuantity('1.5Gi') && !isQuantity('1GB') && !isQuantity('') && !isQuantity(' 1')
  # Addresses
  isIP('10.0.0.1') && isIP('::1') && !isIP('10.0.0') && !isIP('010.0.0.1') && !isIP(self.name)
  !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0')
  ip('10.0.0.1').family() == 4 && ip('2001:db8::1').family() == 6
  ip('2001:DB8:0::1') == ip('2001:db8::1') && string(ip('2001:DB8:0::1')) == '2001:db8::1'
  ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && ip.isCanonical('1.2.3.4')
  ip('127.0.0.2').isLoopback() && ip('::1').isLoopback() && !ip('10.0.0.1').isLoopback()
  ip('0.0.0.0').isUnspecified() && ip('::').isUnspecified()
  ip('169.254.1.1').isLinkLocalUnicast() && ip('fe80::1').isLinkLocalUnicast()
  ip('224.0.0.1').isLinkLocalMulticast() && ip('ff02::1').isLinkLocalMulticast()
  ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast() && !ip('ff05::1').isGlobalUnicast()
  isCIDR('10.0.0.0/8') && isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/33') && !isCIDR('10.0.0.0')
  !isCIDR('10.0.0.0/08') && !isCIDR('10.0.0.0/+8') && isCIDR('::/0')
  cidr('10.0.0.0/12').containsIP('10.15.0.1') && !cidr('10.0.0.0/12').containsIP(ip('10.16.0.1'))
  !cidr('0.0.0.0/0').containsIP('::1')
  cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8'))
  cidr('10.1.2.3/16').masked() == cidr('10.1.0.0/16') && cidr('10.1.2.3/16').ip() == ip('10.1.2.3')
  cidr('::1/64').prefixLength() == 64 && string(cidr('10.1.2.3/16')) == '10.1.2.3/16'
  type(ip('::1')) == net.IP
  string(ip('::1.2.3.4')) == '::102:304' && !ip.isCanonical('::1.2.3.4')
  isIP('1:2:3:4:5:6:7::') && isIP('1:2:3:4:5:6:1.2.3.4') && isIP('::')
  # URLs
  isURL('https://example.com') && isURL('/path') && !isURL('example.com') && !isURL('')
  isURL('mailto:a@b') && !isURL('https://a b') && !isURL('https://a:b') && !isURL('/%zz')
  url('HTTPS://u:p@example.com:8443/a').getScheme() == 'https' && url('/a').getScheme() == ''
  url('https://u:p@example.com:8443/a').getHost() == 'example.com:8443'
  url('https://[::1]:80/').getHostname() == '::1' && url('https://[::1]:80/').getPort() == '80'
  url('https://example.com').getPort() == '' && url('https://example.com').getEscapedPath() == ''
  url('https://a/b c/é?q#f').getEscapedPath() == '/b%20c/%C3%A9'
  url('https://a/?k=1&k=2&e&s=a+b%21').getQuery() == {'k': ['1', '2'], 'e': [''], 's': ['a b!']}
  url('/a') == url('/a') && url('/a') != url('/b')
  # Versions
  isSemver('1.2.3-rc.1+b7') && !isSemver('v1.2.3') && !isSemver('1.2') && !isSemver('1.02.3')
  isSemver('1.2.3-a-b.0.c+01.x-y') && isSemver('1', true) && !isSemver('', true)
  isSemver('v1.2', true) && semver('v01.2', true) == semver('1.2.0') && !isSemver('1.2-a', true)
  semver('1.20.3').major() == 1 && semver('1.20.3').minor() == 20 && semver('1.20.3-4').patch() == 3
  semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('1.0.0-rc.1').isLessThan(semver('1.0.0'))
  semver('1.0.0-a').isLessThan(semver('1.0.0-a.1')) && semver('1.0.0-9').isLessThan(semver('1.0.0-10'))
  semver('1.0.0-1').compareTo(semver('1.0.0-a')) == -1 && semver('1.0.0+a') == semver('1.0.0+b')
  # Named formats
  !format.dns1123Subdomain().validate(self.name).hasValue()
  format.dns1123Label().validate(self.name).value() == ['must not contain dots']
  format.dns1035Label().validate('1a').hasValue() && !format.dns1123LabelPrefix().validate('a-b-').hasValue()
  !format.qualifiedName().validate('a.b/C').hasValue() && format.labelValue().validate('-').hasValue()
  format.uuid().validate('1').value() == ['does not match the UUID format']
  !format.date().validate('2024-02-29').hasValue() && format.datetime().validate('2024').hasValue()
  format.uri().validate('a').value() == ['parse "a": invalid URI for request']
  format.named('byte').value().validate('!').hasValue() && !format.named('other').hasValue()

"false": |
  self.count > 7
  self.count != 7
  self.ratio >= 1
  self.name == self.word
  self.name.size() < 5
  !self.on
  self.absent == 'a' && false
  self.on ? self.zero == 1 : true
  has(self.absent)
  has(self.labels.absent)
  self.port == '80'
  self.share == 25
  self.colour in []
  'red' in {'blue': 1}
  self.numbers == [1, 1, 2, 3]
  self.set == [1, 2]
  self.set == [1, 2, 4]
  self.labels == {'app': 'web'}
  self.groups[0][0] == self.groups[2][0]
  self.numbers.all(n, n > 1)
  self.numbers.exists(n, n > 3)
  self.none.exists_one(n, true)
  self.numbers.all(a, self.numbers.exists_one(b, a == b))
  self.labels.all(k, v, k.size() == v.size())
  self.name.matches('^[a-z]+$')
  self.name.startsWith('server')
  self.blank.endsWith('a')
  self.?absent.hasValue()
  self.?count == optional.of(8)
  self.span < duration('1h')
  self.moment <= self.day
  quantity('1G') == quantity('1Gi')
  quantity('1').isLessThan(quantity('1'))
  isIP('1.2.3.256')
  cidr('10.0.0.0/8') == cidr('10.0.0.1/8')
  isURL('://a')
  semver('1.0.0') == semver('1.0.0-a')
  sets.contains(self.none, [1])

# These compile, and their evaluation fails with the same words.
errors: |
  self.absent == 'a'
  self.inner.absent > 0
  self.labels.other == 'a'
  self.labels['x y'] == 'a'
  {1: 2}[self.count] == 2
  self.numbers[4] == 1
  self.numbers[-1] == 1
  self.absent == 'a' || false
  true && self.absent == 'a'
  (self.absent == 'a' ? 1 : 2) == 1
  self.count / self.zero == 1
  self.count % self.zero == 1
  self.largest + 1 > 0
  -self.largest - 2 < 0
  self.largest * 2 > 0
  (-self.largest - 1) / -1 > 0
  -(-self.largest - 1) > 0
  uint(self.zero) - 1u > 0u
  uint(-self.count) > 0u
  int(1e19 * self.whole) > 0
  int(self.name) > 0
  double(self.name) > 0.0
  bool(self.name)
  duration(self.name) > self.span
  string(b'\xff' + self.data) == ''
  self.share > 1
  self.port + 'a' == 'a'
  self.port.startsWith('8')
  self.numbers.all(n, 1 / (n - 3) < 5)
  self.numbers.exists_one(n, 1 / (n - 3) == 5)
  self.numbers.map(n, 1 / (n - 3)) == []
  self.groups[0].filter(p, p.port > 0) == []
  self.numbers.transformMapEntry(i, n, {n: i}) == {}
  self.none.min() == 0
  self.none.max() == 0
  self.word.charAt(6) == ''
  self.word.substring(-1) == ''
  self.word.substring(3, 2) == ''
  self.word.substring(1, 9) == ''
  self.word.indexOf('a', -1) == 0
  self.name.matches('(' + self.blank)
  self.?absent.value() == ''
  '%d'.format([self.share]) == ''
  timestamp('9999-12-31T23:59:59Z') + self.span > self.day
  duration('2562047h') + self.span > self.span
  quantity(self.name) == quantity('1')
  quantity('1.5').asInteger() == 1
  url(self.name).getHost() == ''
  dyn(self).free.any == 'thing'
  size(self.port) == 2
  isQuantity(self.port)
  self.port.split('a') == []
  self.port.find('a') == ''
  timestamp(self.name) > self.day
  ip(self.name).family() == 4
  ip('abc').family() == 4
  ip('10.0.0').family() == 4
  ip('10.0.0.256').family() == 4
  ip('10.0.0.1.2').family() == 4
  ip('10.00.0.1').family() == 4
  ip('10..0.1').family() == 4
  ip('1::2::3').family() == 4
  ip('1:2').family() == 4
  ip('g::1').family() == 4
  ip('1:2:3:4:5:6:7:8:9').family() == 4
  ip('1:2:3:4::5:6:7:8').family() == 4
  ip('12345::').family() == 4
  ip('1:').family() == 4
  ip('1:2x').family() == 4
  ip('1:1.2.3.4').family() == 4
  ip('::1.2.3').family() == 4
  ip('1::2:3:4:5:6:7:1.2.3.4').family() == 4
  ip('::1%').family() == 4
  ip('%a').family() == 4
  ip('::ffff:1.2.3.4').family() == 4
  ip('fe80::1%eth0').family() == 4
  cidr('10.0.0.0').prefixLength() == 8
  cidr('10.0.0.0/33').prefixLength() == 8
  cidr('10.0.0.0/08').prefixLength() == 8
  cidr('10.0.0/8').prefixLength() == 8
  cidr('::1%a/8').prefixLength() == 8
  cidr('::ffff:1.2.3.4/128').prefixLength() == 8
  semver('').major() == 1
  semver('1.2').major() == 1
  semver('v1.2.3').major() == 1
  semver('1.2.03').major() == 1
  semver('1..3').major() == 1
  semver('1.2.3-').major() == 1
  semver('1.2.3-01').major() == 1
  semver('1.2.3-a_b').major() == 1
  semver('1.2.3+').major() == 1
  semver('1.2.3+a_b').major() == 1
  semver('99999999999999999999.0.0').major() == 1
  semver('1.2-a', true).major() == 1

# These fail too, but Raceway's words are its own.
reworded errors: |
  url('https://a b').getHost() == ''
  duration(self.port) > self.span
  self.port[0] == 1
  self.port.all(x, true)

# A CRD with one of these is refused with the same words.
refused: |
  self.count
  self.port
  self.unknown == 1
  has(self.inner.unknown)
  has(self.free)
  self.template.metadata.labels == {}
  other == 1
  self.name.shout() == ''
  self.names.sort() == []
  self.name.reverse() == ''
  self.count == 1.0
  self.count == '7'
  self.name == null
  self.count + 1.0 > 0.0
  self.ratio % 2.0 == 0.0
  -1u == 1u
  !self.count
  self.name < 1
  self.numbers < [1]
  self.count && true
  (self.count ? 1 : 2) == 1
  (self.on ? 1 : 'a') == 1
  'a' in self.numbers
  self.numbers['a'] == 1
  self.inner['depth'] == 1
  self.inner == self.template
  self.count.depth == 1
  size(self.count) == 1
  self.name.startsWith(1)
  self.name.startsWith()
  self.names.sum() == ''
  self.numbers.join() == ''
  self.count.all(n, true)
  self.numbers.all(n, n)
  [1, 'a'] == []
  {'a': 1, 'b': 'c'} == {}
  self.?count == 7
  self.?count.orValue('a') == 7
  quantity('1') < quantity('2')
  self.name.matches('(')
  self.name.matches('^(?!a)')
  duration('1 day') > self.span
  timestamp('today') > self.day
  has(self)
  self.numbers.all(1, true)
  self.numbers.all(n, n, true)
  9223372036854775808 > 0
  if == 1
  self.count ==
  (self.on
  self.on true
  self.on ? true
  self.x-y.z/w == 1
  self.a == 1 && shout(self.b)
  [1, 'a'] == [self.a]
  [1, 'a', 2.0].size() == [2, 'b'].size()
  self.numbers.all(n)
  cel.bind(x, 1, x == 1)
  math.greatest(1, 2) == 2
  self.true == 1
  int('seven') == 7
  self.name.find('(') == ''
  '%d'.format([self.name]) == ''
  '%s %x'.format([1, 1.5]) == ''
  '%s'.format([self.inner]) == ''
  '%s'.format([self.?name]) == ''
  '%v'.format([1]) == ''
  '100%'.format([]) == ''
  '%s %s'.format([1]) == ''
  '%s'.format([1, 2]) == ''

# These are refused too, but Raceway's words are its own.
reworded refusals: |
  self.count = 7
  self.name == 'open
  self.name == '\q'
  self.name == '\ud800'
  [1, 2 == []
  self.in == 1

# Their worst case is over the budget, or nearly so. All that compile have their estimates compared.
costly: |
  string(self.count) + 'a' == self.name
  self.name.split('.').all(p, p.matches('^[a-z]+$'))
  self.names.filter(n, n != '').join(',') == ''
  self.names.map(n, n + n).all(n, n.contains('aaaaaaaaaaaaaaaa'))
  self.groups[0].filter(p, true).all(p, p.name.matches('^a+$'))
  self.?name.orValue('').contains('a')
  self.template.kind.contains(self.template.apiVersion)
  self.template.metadata.name.matches('^[a-z]+$')
  self.labels.all(k, k.matches('^[a-z]+$'))
  self.labels.all(k, v, v.matches('^[a-z]+$'))
  (self.names + self.names).all(n, n.lowerAscii() == n)
  (self.on ? self.name : self.word).contains('a')
  ['a', 'bbbbbbbbbbbbbbbbbbbbbbbb'].exists(p, self.name.startsWith(p))
  self.name.replace('a', self.word).contains('a')
  url(self.name).getHost().contains('a')
  dyn(self.names).all(n, n.contains('a'))
  dyn(self.name).indexOf('a') == 0
  type(1) != type(1.0)
  self.name.matches('^' + self.labels.app)
  self.?labels['app'] == optional.of('web')
  quantity(self.name) != quantity('1')
