<?php
/**
 * Prints what each of MediaWiki's languages calls namespaces, redirects and a picture's `link=`, and which letters it
 * joins to a link.
 *
 * The output is wikigraph/wiki/languages.json; docs/development.md says how to run this.
 * MediaWiki itself works out what a language takes from those that it falls back to.
 */

use MediaWiki\Language\LanguageCode;
use MediaWiki\Languages\LanguageNameUtils;
use MediaWiki\Settings\SettingsBuilder;

class MediaWikiLanguages extends Maintenance {
	// Stands for the project's name inside other names. No converter of scripts changes it.
	private const PROJECT = '@@';

	public function finalSetup( SettingsBuilder $settings ) {
		parent::finalSetup( $settings );
		$settings->overrideConfigValue( 'MetaNamespace', self::PROJECT );
	}

	public function execute() {
		$services = $this->getServiceContainer();
		$known = $services->getLanguageNameUtils()->getLanguageNames( LanguageNameUtils::AUTONYMS );
		$lines = [];
		foreach ( array_keys( $known ) as $code ) {
			$language = $services->getLanguageFactory()->getLanguage( $code );
			$line = json_encode( $this->describe( $code, $language ), JSON_UNESCAPED_UNICODE );
			$lines[] = json_encode( $code ) . ':' . str_replace( self::PROJECT, '$1', $line );
		}
		echo "{\n" . implode( ",\n", $lines ) . "\n}\n";
	}

	private function describe( string $code, Language $language ): array {
		$words = $language->getMagicWords();
		return [
			'tag' => strtolower( LanguageCode::bcp47( $code ) ),
			'namespaces' => (object)$this->namesByNumber( $language ),
			// The first entry of a magic word is no spelling: it says whether letter case matters.
			'redirect' => array_slice( $words['redirect'], 1 ),
			'link' => array_slice( $words['img_link'], 1 ),
			'trail' => $this->trailLetters( $language->linkTrail() ),
		];
	}

	/** The characters that the pattern of a "link trail" takes on their own, as pairs of a run's first and last one. */
	private function trailLetters( string $pattern ): string {
		static $known = [];
		if ( !isset( $known[$pattern] ) ) {
			$isTaken = static fn ( $code ) => ( $code < 0xD800 || $code > 0xDFFF )
				&& preg_match( $pattern, mb_chr( $code ), $match ) && $match[1] === mb_chr( $code );
			$known[$pattern] = '';
			foreach ( array_filter( range( 0x21, 0x1FFFF ), $isTaken ) as $code ) {
				$known[$pattern] .= $isTaken( $code - 1 ) ? '' : mb_chr( $code );
				$known[$pattern] .= $isTaken( $code + 1 ) ? '' : mb_chr( $code );
			}
		}
		return $known[$pattern];
	}

	/** Each namespace's own name, and then its aliases. English names hold everywhere, so they are left out. */
	private function namesByNumber( Language $language ): array {
		$english = $this->getServiceContainer()->getNamespaceInfo();
		$names = [];
		foreach ( $language->getNamespaces() as $number => $name ) {
			$names[$number] = [ $name ];
		}
		foreach ( $language->getNamespaceAliases() as $alias => $number ) {
			$isEnglish = $english->getCanonicalIndex( strtolower( $alias ) ) !== null;
			if ( !$isEnglish && $language->getNsIndex( $alias ) === $number ) {
				$names[$number][] = $alias;
			}
		}
		unset( $names[NS_MAIN] );
		$spaced = static fn ( $each ) => array_values( array_unique( str_replace( '_', ' ', $each ) ) );
		return array_map( $spaced, $names );
	}
}

$maintClass = MediaWikiLanguages::class;
